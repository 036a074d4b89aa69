# Questions of several hops, asked in turn. Each starts at the note of kind `start` that holds {clue}, and has one path
# for each part of its answer. A path follows links of notes.yaml (`<link` goes against one), then ends in a fact of the
# last note, in `table:NAME` (see registers.py) or in `report:FIGURE` (see figures.py).
#
# No path goes along a link and then against one: the note between them would not need to be read.
leader_birthplace:
  start: product
  question: One product comes in a {clue}. Where was the current leader of the project to redesign it born?
  paths: {<subject leader birthplace: "{value}"}
scene_fork:
  start: incident
  question: Consider the site where a stray {clue} caused an incident. In which town is its current maintenance firm
    based, and what is the telephone extension of its present safety inspector?
  paths: {scene maintainer town: "{value}", scene inspector extension: "extension {value}"}
parts_shipped:
  start: project
  question: The project with a {clue} for its emblem is redesigning a product. How many crates in all have been received
    from the current source of that product's parts?
  paths: {subject source table:crates: "{value} crates"}
approver_headcount:
  start: person
  question: A collector of {clue} now leads a project. How many people did the company that approved it employ at the end
    of the year of approval?
  paths: {<leader report:employees: "{value}"}
investigator_town:
  start: incident
  question: In which town is the present workplace of the person who looked into the incident with the {clue}?
  paths: {investigator base town: "{value}"}
assembled_price:
  start: site
  question: What is the list price of the product now put together at the site with the {clue}?
  paths: {<plant table:price: "${value}"}
redesign_budget:
  start: supplier
  question: The firm that delivers by {clue} now provides the parts for a product. How much may the project to redesign
    that product spend?
  paths: {<source <subject budget: "${value}"}
product_fork:
  start: person
  question: The collector of {clue} now heads the redesign of a product. What is that product's list price, and what is the
    floor area of the site that assembles it today?
  paths: {<leader subject table:price: "${value}", <leader subject plant area: "{value} square metres"}
failed_inspections:
  start: person
  question: Someone who collects {clue} investigated an incident. How many inspections has the site where it happened
    failed?
  paths: {<investigator scene table:failures: "{value}"}
leaseholder_research:
  start: project
  question: Take the site that now assembles the product being redesigned under the emblem of a {clue}. How much did the
    company that took over its lease spend on R&D in the year it did so?
  paths: {subject plant report:research: "${value} thousand"}
buyer_mentor:
  start: product
  question: Parts for the product packed in a {clue} now come from one firm. On which extension can one reach the present
    mentor of the person who currently manages that firm's account?
  paths: {source buyer mentor extension: "extension {value}"}
incident_cost:
  start: supplier
  question: What was the cost of the incident at the site now maintained by the firm whose goods come by {clue}?
  paths: {<maintainer <scene cost: "${value}"}
two_roles_fork:
  start: person
  question: A person who collects {clue} now leads a project and manages a supplier's account. How heavy is the product
    that the project is redesigning, and how many crates in all have been received from the supplier?
  paths: {<leader subject weight: "{value} grams", <buyer table:crates: "{value} crates"}
maintainer_age:
  start: project
  question: The project whose badge is a {clue} has a leader, who is now based at a site. How long had that site's current
    maintenance firm been trading when it was first approved?
  paths: {leader base maintainer trading: "{value} years"}
catalogue_chief:
  start: supplier
  question: A firm that delivers by {clue} is the current source of parts for a product. Who was CEO of the company that
    added the product to its catalogue, in the year it did so?
  paths: {<source report:chief_executive: "{value}"}
long_way_round:
  start: site
  question: A product is now assembled at the site with the {clue}, and a project is redesigning it. In which town was the
    present mentor of that project's current leader born?
  paths: {<plant <subject leader mentor birthplace: "{value}"}
late_shipments:
  start: incident
  question: A misplaced {clue} led to an incident at a site. How many shipments from the firm that now maintains that site
    were late?
  paths: {scene maintainer table:late: "{value}"}
report_fork:
  start: site
  question: Think of the project to redesign the product now assembled at the site with the {clue}. Which firm audited the
    company that approved the project, for the year of approval, and where was the project's current leader born?
  paths: {<plant <subject report:auditor: "{value}", <plant <subject leader birthplace: "{value}"}
pupil_product:
  start: person
  question: The collector of {clue} is now mentor to a colleague, who currently leads a project. What does one unit of the
    product being redesigned there weigh?
  paths: {<mentor <leader subject weight: "{value} grams"}
workplace_dividends:
  start: product
  question: The product sold in a {clue} is being redesigned by a project, whose current leader is now based at a site. What
    dividends did the company that took over that site's lease pay in the year it did so?
  paths: {<subject leader base report:dividends: "${value} thousand"}
resident_inquiry:
  start: site
  question: Someone now based at the site known for its {clue} investigated an incident. What did it cost to put right?
  paths: {<base <investigator cost: "${value}"}
supply_fork:
  start: project
  question: A product is being redesigned under the badge of a {clue}. How many inspections has its present assembly site
    failed, and where was the current account manager for its present parts supplier born?
  paths: {subject plant table:failures: "{value}", subject source buyer birthplace: "{value}"}
