# What the report says of each system, and of each term where it first appears. A term is a regular expression.
systems:
  closed_book: a control that is given no documents, and shows what the model knows by heart
  oracle: a control that is given the gold pages, and shows the most that the model can do
  bm25: the best passages by their words, and one call of the model
  dense: the best passages by their embeddings, and one call
  hybrid: passages by both, reranked, and one call
  long_context: every page in one prompt
  iterative: an agent that searches, reads and searches again
  grep: an agent with no index, which lists files, finds exact text and reads pages
  tree: an agent that walks a document's table of contents
  tree_scout: pages chosen from a document's table of contents by a scoring rule, and one call
  router: one call that sends each question to hybrid or to tree
  forest: an agent that walks a graph of documents, sections and links
  forest_scout: a graph of linked sections, walked by a scoring rule, and one call
  forest_troop: several forest agents at once, each on a part of the question
  combined: an agent with the combined search, the table of contents and the links
  combined_scout: pages chosen by words, embeddings, titles and links together, and one call
  pageindex: the PageIndex package's own tree and agent
diagnoses:
  not_found: {name: not found, meaning: no gold page was read}
  found_in_part: {name: found in part, meaning: "a gold page, or a part of one that may hold the answer, went unread"}
  unreadable: {name: unreadable, meaning: a gold page has no text}
  misread: {name: misread, meaning: the model was shown the evidence}
  not_known: {name: not known, meaning: "no answer, verdict, gold page or source tells why"}
terms:
  - ["95% intervals?", 95% interval, "the range in which the figure would lie on many more such questions, 19 times in 20."]
  - [tokens, Tokens, "the pieces of words that a model reads and writes, and is billed by."]
  - ["gold (pages?|answers?)", Gold, "what the question file gives as right: the answer, and the pages that hold it."]
  - ["clusters?", Cluster, "questions that share a document or a conversation. They tend to fail together, so the tests count them as one."]
  - [hops, Hops, "an agent's tool calls, or the look-ups that a question needs."]
  - [trail learning, Trail, "what a successful search of the forest leaves behind to guide later ones."]
  - [calibrated, Calibration, "checking the judge against answers that people have graded."]
  - [ndcg, Recall and nDCG, "the share of the gold pages found; and a score from 0 to 1 that is higher the earlier they come."]
  - ["passports?", Passport, "the title, names, tags and short summary by which a node of the forest is found."]
  - ["blind pages?", Blind page, "one whose smallest section runs over 20 pages, so that the tree cannot lead to it."]
  - [adjusted p, Adjusted p, "how often chance alone would give such a gap in any of these tests. Under 0.05, the gap is taken as real."]
  - [p95, p95, "the time within which 95% of the questions were answered."]
  - [kappa, Kappa, "agreement beyond chance, from 0 for none to 1 for complete."]
