# Questions with a short answer that a page prints, asked in turn. None copies the wording of its pages.
#
# `lookup` names a question of questions.yaml, about an annual report. The others start at a note of kind `start`, and
# follow a `path` as those of chains.yaml do. They give the note's {title}, or its {clue}. Half of the clues are in other
# words than the note's, so that neither matching words nor meaning is favoured. Paths run along links and against them.
headcount: {lookup: headcount}
birthplace: {start: person, path: birthplace, question: "Which town does the collector of {clue} come from?"}
supplier_town: {start: product, path: source town, question: "In which town is the firm that supplies the {title} headquartered?"}
leader: {lookup: leader}
site_town: {start: site, path: town, question: "Near which town is the property with the {clue}?"}
leader_birthplace: {start: project, path: leader birthplace, question: "Which town does the head of {title} come from?"}
three_to_site:
  start: project
  path: subject plant town
  question: "{title} is reworking a product. Near which town is that product put together?"
auditor: {lookup: auditor}
budget: {start: project, path: budget, question: "How much money may {title} use?"}
incident_cost: {start: site, path: <scene cost, question: "How much was paid for the accident at the property with the {clue}?"}
factory: {lookup: factory}
weight: {start: product, path: weight, question: "How heavy is the item that is sold in a {clue}?"}
workplace_area: {start: person, path: base area, question: "How large is the building that {title} works in?"}
three_to_extension:
  start: product
  path: source buyer extension
  question: "A firm supplies the item that is sold in a {clue}. What is the phone number of our contact for that firm?"
seat: {lookup: seat}
trading: {start: supplier, path: trading, question: "How many years old was {title} when we began to buy from it?"}
redesign_budget: {start: product, path: <subject budget, question: "How much money may the team that is reworking the {title} use?"}
maturity: {lookup: maturity}
cost: {start: incident, path: cost, question: "How much was paid for the accident with the {clue}?"}
supplied_weight: {start: supplier, path: <source weight, question: "How heavy is the item that is built from what comes by {clue}?"}
three_to_budget:
  start: site
  path: <plant <subject budget
  question: "{title} puts a product together. How much money may the team that is reworking that product use?"
extension: {start: person, path: extension, question: "What is the phone number of {title}?"}
scene_town: {start: incident, path: scene town, question: "Near which town did the accident with the {clue} take place?"}
three_to_area:
  start: incident
  path: investigator base area
  question: "Somebody looked into the {title}. How large is the building that this person works in?"
