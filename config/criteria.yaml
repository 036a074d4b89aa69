# The claims that trailbench's own study sets out to reproduce. Another study gets them with `criteria: reproduction`.
# ledger.jsonl records them, and one that is edited once results exist is shown beside its original.
# docs/criteria.md has the metrics.

- id: hops_fall_global
  claim: Hops fall by 25% with global trails
  metric: hop_fall
  where: {arm: global, split: repeated}
  comparison: ">="
  threshold: 0.25
  least_questions: 10
  source: MonkeyLLM's own criterion, of which it reached about half

- id: hops_fall_conditioned
  claim: Hops fall by 25% with conditioned trails
  metric: hop_fall
  where: {arm: conditioned, split: repeated}
  comparison: ">="
  threshold: 0.25
  least_questions: 10
  source: MonkeyLLM's criterion, applied to trailbench's trails

- id: hops_fall_memo
  claim: Hops fall by 25% with mere memorising
  metric: hop_fall
  where: {arm: memo, split: repeated}
  comparison: ">="
  threshold: 0.25
  least_questions: 10
  source: MonkeyLLM's criterion, applied to a replay of identical questions

- id: related_gain
  claim: Conditioned trails shorten hunts that they never learned from
  metric: hop_fall
  where: {arm: conditioned, split: related}
  comparison: ">"
  threshold: 0
  least_questions: 10
  source: trailbench's aim

- id: unrelated_no_loss
  claim: Conditioned trails do not lengthen unrelated hunts
  metric: hop_fall
  where: {arm: conditioned, split: unrelated}
  comparison: ">="
  threshold: 0
  least_questions: 10
  source: trailbench's aim

- id: no_cross_talk_global
  claim: Global trails turn no right answer wrong
  metric: cross_talk
  where: {arm: global}
  comparison: "<="
  threshold: 0
  least_questions: 20
  source: MonkeyLLM saw one question go from right to wrong

- id: no_cross_talk_conditioned
  claim: Conditioned trails turn no right answer wrong
  metric: cross_talk
  where: {arm: conditioned}
  comparison: "<="
  threshold: 0
  least_questions: 20
  source: trailbench's aim

- id: navigator_beats_top_k
  claim: The navigator beats top-k on questions of three or more hops
  metric: accuracy_lead
  where: {system: forest, against: dense, least_hops: 3}
  comparison: ">"
  threshold: 0
  least_questions: 10
  source: MonkeyLLM, 11 of 11 against 0 of 11

- id: navigator_tokens
  claim: The navigator takes at most 0.58 times iterative's tokens per correct answer
  metric: token_ratio
  where: {system: forest, against: iterative, least_hops: 3}
  comparison: "<="
  threshold: 0.58
  least_questions: 10
  source: MonkeyLLM, on 11 questions of three or more hops

- id: locate_recall
  claim: locate has a recall@5 of 1.00
  metric: locate_recall_at_5
  comparison: ">="
  threshold: 1
  least_questions: 10
  source: MonkeyLLM 0.59, on its 18 mixed questions

- id: passports_within_contract
  claim: Every passport keeps its contract
  metric: passports_within_contract
  comparison: ">="
  threshold: 1
  least_questions: 0
  source: MonkeyLLM's contract of 60 tokens

- id: no_broken_link
  claim: No link is broken
  metric: broken_links
  comparison: "<="
  threshold: 0
  least_questions: 0
  source: MonkeyLLM's rule that a link joins two nodes that exist

- id: tree_beats_hybrid
  claim: tree beats hybrid at p < 0.05
  metric: accuracy_lead
  where: {system: tree, against: hybrid}
  comparison: ">"
  threshold: 0
  least_questions: 30
  source: gabe-santana/pageindex-vs-rag-benchmark, where it won 4 questions and lost 0 (p = 0.125)
