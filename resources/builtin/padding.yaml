# The sections that lengthen a report. Their figures are decoys: no question asks for them, and they must neither
# contradict a fact nor answer an unanswerable question.
#
# A section is a topic's own opening, then a paragraph under each subheading, drawn from that subheading's sentences.
# [a|b] is a choice of wording. {amount}, {count}, {percent}, {month}, {town}, {country}, {partner} and {person} are
# drawn afresh for each sentence, and {reference} is a sentence that points to a note.
months: [January, February, March, April, May, June, July, August, September, October, November, December]
references:
  - For {title}, see Note {number}.
  - The accounts give more on {title} (see Note {number}).

segment:
  opening: The {topic} segment [sells to|supplies] [wholesalers|trade buyers|public bodies] at home and in {country}.
  parts:
    Trading:
      - Orders for {topic} [gathered pace|slowed|levelled off] from {month}.
      - The order book closed at ${amount} thousand, of which {percent}% is for delivery within a quarter.
      - List prices [rose|were trimmed] by {percent}% in {month}.
      - A framework contract with {partner} was [renewed|extended|put out to tender].
      - Buyers in {country} [ran down|rebuilt] their stocks.
    Products:
      - We added {count} lines to the {topic} range and retired the slowest sellers.
      - Trials with {partner} [began|ended] in {month}.
      - A simpler design cut assembly time by {percent}%.
      - Samples worth ${amount} thousand went to prospective buyers.
      - The design team is led by {person}.
    Outlook:
      - We expect volumes to [hold steady|grow by about {percent}%|ease by about {percent}%] next year.
      - Bids worth ${amount} thousand await a decision.
      - An agent in {town} will start to carry the range in {month}.
      - Much depends on [harvests|public budgets|building activity] in {country}.
      - "{reference}"

# One for each segment in each country.
market:
  opening: In {topic} this range is sold [through agents|by our own staff|through {partner}].
  parts:
    Demand:
      - Enquiries from {topic} [rose|fell] by {percent}%, with the peak in {month}.
      - We opened {count} new accounts, mostly with [small workshops|regional chains|public bodies].
      - The largest single order was worth ${amount} thousand.
      - Buyers [favoured cheaper lines|asked for shorter lead times|delayed their decisions].
      - A trade fair in {town} brought [useful|few|many] leads.
    Competition:
      - Local makers [cut|held|raised] their prices in {month}.
      - We won {count} tenders, usually on [delivery|quality|price].
      - Imports from {country} [became more common|were scarce|undercut our basic lines].
      - Discounts averaged {percent}% of list price.
      - Buyers say that they value [spare stock nearby|plain invoices|advice on site].
    Distribution:
      - Deliveries to {topic} took {count} days on average.
      - Consignment stock of ${amount} thousand is held by {partner}.
      - Customs formalities [eased|grew heavier] from {month}.
      - "{person} manages the territory."
      - "{reference}"

risk:
  topics:
    Dependence on suppliers: Several components come from a single source that would take months to replace.
    Customer concentration: A few distributors place a large part of our orders and could take them elsewhere.
    Exchange rates: We buy in several currencies and sell mostly in dollars.
    Energy prices: Our processes use much heat and power, whose cost we cannot always pass on.
    Shortage of skills: Experienced fitters and technicians are scarce near our plants.
    Tariffs and trade rules: New duties or border checks could make our exports dearer and slower.
    Ageing equipment: Some production lines are near the end of their lives, and parts are hard to find.
    New competitors: Makers with lower costs could enter our markets and undercut us.
    Changing technology: A new material or method could make part of our range obsolete.
    Transport disruption: Closed ports or low rivers could delay both materials and finished goods.
    Customer credit: Buyers who fail may leave invoices unpaid.
    Water supply: A long drought could limit the water that our plants may draw.
    Counterfeit goods: Poor copies sold under our name could harm our reputation.
    Seasonal demand: Orders bunch in a few months, which strains capacity and cash.
    Forecasting errors: We commit to materials well before customers commit to us.
    Product standards: Stricter standards could force us to redesign or retest our goods.
    Project delays: Large installations can overrun their schedules and budgets.
    Cost of insurance: Cover may become dearer, narrower or unavailable.
    Succession: Knowledge of some processes rests with a few long-serving people.
    Tax law: Changes to allowances or rates could raise what we owe.
  parts:
    Exposure:
      - We [estimate|judge] that a severe case would cost about ${amount} thousand before any recovery.
      - The exposure is greatest in {country}, where {percent}% of orders could be affected.
      - The risk [grew|receded|changed little] during the year.
      - A disruption lasting more than {count} days would be felt by customers.
      - Our dealings with {partner} are the most sensitive to it.
      - Its effects would probably show first in [margins|delivery times|working capital].
    Possible effects:
      - Output could fall by {percent}% until other arrangements were made.
      - We might have to [pay more for urgent work|hold more stock|turn orders away].
      - Contracts worth ${amount} thousand allow the buyer to cancel after a long delay.
      - Recovery would take [at least|up to] {count} weeks.
      - Lenders and insurers might ask for stricter terms.
    Mitigation:
      - "{person} is responsible for this risk and reports on it [monthly|quarterly|twice a year]."
      - A response plan was [rehearsed|rewritten|tested] in {month}.
      - We have budgeted ${amount} thousand for precautions over the next [two|three] years.
      - Managers follow {count} early-warning indicators.
      - These steps [reduce|limit] the risk but cannot remove it.
      - "{reference}"

responsibility:
  topics:
    Emissions: We measure the gases released by our boilers, vehicles and purchased power.
    Water use: Cooling and washing account for most of the water that we draw.
    Waste and recycling: Offcuts are sorted where they arise, so that more can be used again.
    Health and safety: Every shift begins with a check of guards, exits and lifting gear.
    Apprenticeships: Apprentices divide their week between the workshop and a college.
    Community work: Staff may give two paid days a year to local causes.
    Responsible sourcing: Suppliers sign our code of conduct and agree to inspection.
    Land and wildlife: Unused ground around our plants is managed as meadow.
    Staff wellbeing: A confidential advice line is open to staff and their families.
    Product life: We design goods so that worn parts can be replaced.
  parts:
    Progress in the year:
      - Our internal score for {topic} [improved|slipped] by {percent}%.
      - A pilot with {partner} began in {month} and involved {count} employees.
      - Projects in this field cost ${amount} thousand.
      - Staff sent in {count} suggestions, and the best were adopted.
      - An outside review in {month} found our records [sound|adequate|much improved].
    Next steps:
      - We aim for a further gain of {percent}% within [three|five] years.
      - The programme will be extended to our agents in {country}.
      - "{person} will lead the work, with a budget of ${amount} thousand."
      - Results will be shared with a college in {town}.
      - The targets will be reviewed each {month}.

governance:
  topics:
    Audit committee: The committee oversees financial reporting and the work of internal audit.
    Nomination committee: The committee plans appointments and weighs the balance of skills on the board.
    Safety committee: The committee visits the plants and examines reports of near misses.
    Investment committee: The committee considers large projects before they reach the board.
    Internal control: Duties are divided so that no one person can both approve and make a payment.
    Speaking up: Anyone may raise a concern in confidence, without going through a manager.
    Board evaluation: Each year the directors assess how well they have worked together.
    Dialogue with owners: Owners are invited to put questions in writing before the annual meeting.
  parts:
    Work in the year:
      - "{count} papers were considered, [most|about half] of them in the second half of the year."
      - The terms of reference were [revised|confirmed] in {month}.
      - Advice from {partner} cost ${amount} thousand.
      - A workshop on {topic} was held in {town}.
      - "{person} acted as secretary."
    Findings:
      - The arrangements were judged [effective|sound, though slow|fit for their purpose].
      - Of the actions agreed last year, {percent}% remain open.
      - Papers should be [shorter|sent out earlier|clearer about the decision sought].
      - A further review is planned for {month}.
      - "{reference}"

# A note's topic lists the rows of its table. All are small parts of operating expenses.
note:
  opening: Operating expenses include these amounts for {topic}.
  topics:
    Repairs and maintenance: [Buildings, Machinery, Vehicles]
    Utilities: [Electricity, Gas, Water]
    Freight and storage: [Road, Rail, Sea, Warehousing]
    Insurance premiums: [Property, Liability, Goods in transit]
    Professional fees: [Legal advice, Tax advice, Surveys]
    Short-term rentals: [Offices, Forklifts, Containers]
    Information systems: [Software, Hosting, Support]
    Travel: [Fares, Lodging, Meals]
    Training: [Courses, Examinations, Materials]
    Warranty costs: [Parts, Labour, Carriage]
    Local levies: [Property rates, Harbour dues, Permits]
    Site security: [Guards, Alarms, Fencing]
    Waste disposal: [Collection, Treatment, Landfill]
    Bank charges: [Transfers, Card fees, Letters of credit]
    Quality testing: [Laboratories, Certificates, Samples]
    Recruitment: [Agencies, Relocation, Assessments]
    Donations: [Schools, Hospitals, Arts]
    Communications: [Telephones, Postage, Couriers]
    Cleaning: [Workshops, Offices, Laundry]
    Subscriptions: [Trade bodies, Journals, Standards]
  parts:
    Accounting policy:
      - Costs of {topic} are charged [as they are incurred|in the period that they relate to].
      - Amounts paid in advance are spread over not more than {count} months.
      - Invoices in other currencies are translated at the rate on the day.
      - Rebates are recognised once they are [agreed|reasonably certain].
      - Shared costs are allocated by [floor area|hours worked|volume shipped].
    Estimates:
      - About {percent}% of the charge was estimated, because invoices arrive after the books close.
      - Contracts with {partner} were [renegotiated|renewed] in {month}.
      - The estimates are compared with actual bills each [month|quarter].
      - Last year's estimate proved too [high|low] by {percent}%.
      - "{reference}"

# Agreements never run out: each is a kind joined to a partner and a number.
agreement:
  opening: This agreement is made between {company} (the Buyer) and {topic} (the Provider).
  kinds: [Supply, Haulage, Maintenance, Storage, Tooling, Consultancy, Testing, Catering]
  parts:
    Term:
      - The agreement takes effect on the first day of {month} and runs for {count} months.
      - It then continues from year to year unless either party objects in writing.
      - The first {count} days are a trial period.
      - It replaces all earlier understandings on the same subject.
    Charges:
      - Orders in any year shall not exceed ${amount} thousand without written consent.
      - Invoices fall due {count} days after receipt.
      - Late payments bear interest at {percent}% a year.
      - Prices may be revised each {month}, by no more than {percent}%.
    Performance:
      - The Provider shall work with reasonable skill and care, from its depot in {town}.
      - The Buyer may reject defective work within {count} days.
      - The Provider shall keep records and open them to inspection on request.
      - No work may be subcontracted without the approval of {person}.
    Liability:
      - Neither party is liable for more than ${amount} thousand in any year.
      - Neither party answers for delay that it could not reasonably prevent.
      - The Provider shall stay insured with a reputable insurer.
      - Claims lapse unless notified within {count} weeks.
    Termination and law:
      - Either party may end the agreement on {count} days' notice.
      - Duties of confidence survive for [two|three|five] years afterwards.
      - The law of {country} governs the agreement.
      - Disputes go first to a mediator in {town}.
