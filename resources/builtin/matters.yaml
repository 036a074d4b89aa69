# Things that happen in some years and not in others. The question is the same either way, so its wording does not give
# away a "none" answer. `section` names a section of report.yaml; {detail} is one of `details`, and is the answer.
recall:
  section: operations
  none: No products were recalled during the year.
  some: During the year we recalled {detail}.
  details: [a batch with faulty seals, a batch with misprinted warnings, a shipment damaged by damp]
  question: Which goods, if any, did {company} have to call back from buyers in {year}?
strike:
  section: operations
  none: There were no work stoppages.
  some: Work was halted by {detail}.
  details: [a four-day strike over shift patterns, a two-day strike over overtime, a week-long strike over canteen prices]
  question: What industrial action, if any, did staff of {company} take in {year}?
breach:
  section: operations
  none: We identified no information security incidents.
  some: We identified one information security incident, {detail}.
  details: [the theft of a payroll laptop, a ransomware attack on the order system, a leak of supplier passwords]
  question: What cyber or data breaches, if any, did {company} suffer in {year}?
fire:
  section: properties
  none: No premises were damaged by fire, flood or storm.
  some: Our premises were damaged by {detail}.
  details: [a fire in the paint store, a flood in the loading bay, a storm that lifted a warehouse roof]
  question: What disasters, if any, struck the buildings of {company} in {year}?
lawsuit:
  section: legal
  none: No legal proceedings were pending against the company at the year end.
  some: At the year end the company was defending {detail}.
  details: [a claim over late deliveries, a claim over a boundary wall, a claim over unpaid commission]
  question: What lawsuits, if any, did {company} face at the end of {year}?
fine:
  section: legal
  none: No environmental penalties were imposed.
  some: An environmental penalty was imposed for {detail}.
  details: [a solvent spill into a canal, excess smoke from a boiler, night-time noise from a compressor]
  question: For what pollution, if any, was {company} fined in {year}?
disagreement:
  section: audit
  none: There were no disagreements with the auditor.
  some: One disagreement with the auditor, since resolved, concerned {detail}.
  details: [the valuation of slow-moving stock, the useful life of moulds, the timing of rebates]
  question: On which points, if any, did {company} and its outside accountants differ in {year}?
related:
  section: officers
  none: The company entered into no transactions with related parties outside the group.
  some: The one transaction with a related party outside the group was {detail}.
  details: [the rental of a barn from a director, the sale of a van to a director's brother, catering bought from a director's daughter]
  question: What deals, if any, did {company} make with board members or their families in {year}?
guarantee:
  section: commitments
  none: The company has given no guarantees to third parties.
  some: The company has guaranteed {detail}.
  details: [the overdraft of a haulier, the mortgage of a sports club, the bank loan of a toolmaker]
  question: Which debts of others, if any, had {company} promised to cover at the end of {year}?
subsequent:
  section: commitments
  none: No significant events have occurred since the reporting date.
  some: Since the reporting date the company has announced {detail}.
  details: [a plan to sell surplus land, a plan to build a rail siding, a plan to merge two sales offices]
  question: What notable developments after the year end, if any, does the {year} annual report of {company} disclose?
