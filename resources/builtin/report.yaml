# The sections that every report has. {name} is a fact (see figures.py), and [a|b] is a choice of wording.
# A fact that a question asks for is stated once only, so that its evidence page is the only page that gives it.
business:
  title: Our business
  paragraphs:
    - "{company}, a member of the {group}, [makes and sells|designs and supplies] {goods}. It was incorporated in
      {founded} and has its registered office in {headquarters}."
    - "At the close of the year the workforce [numbered|stood at] {employees}, against {prior_employees} a year
      earlier. For employee costs, see Note {note_employees}."
properties:
  title: Properties
  paragraphs:
    - "The principal works, at {main_site}, extends to {main_site_area} square metres. A smaller plant at {second_site}
      covers {second_site_area} square metres."
review:
  title: Financial review
  paragraphs:
    - "Sales [ended the year|were] {sales_trend} than in {prior_year}. For revenue by segment, see Note {note_segments}.
      The board [keeps|holds] the level of debt under review; for borrowings, see Note {note_borrowings}."
risks:
  title: Risk factors
  paragraphs:
    - "Demand for {goods} [follows|moves with] the wider economy, and the cost of materials can rise faster than our
      prices. Either could [reduce|weigh on] our results."
    - "We also depend on a small number of plants, on skilled people and on carriers whom we do not control. The board
      [reviews|weighs] these risks twice a year and decides which to insure, which to reduce and which to accept. Others,
      not yet known to us, may prove to matter more."
operations:
  title: Operating incidents
  paragraphs: []
officers:
  title: Directors and officers
  paragraphs:
    - "{chief_executive} [served|held office] as Chief Executive Officer throughout the year, and {finance_chief} as
      Chief Financial Officer. The board, chaired by {chair}, met {board_meetings} times."
audit:
  title: Independent audit
  paragraphs:
    - "The financial statements were examined by {auditor}, whose opinion was unqualified."
legal:
  title: Legal and regulatory matters
  paragraphs: []
income:
  title: Income statement
  paragraphs:
    - "This statement covers the company and its subsidiaries for the year ended 31 December {year}. Sales are recognised
      when goods reach the buyer, net of rebates and returns. All results [arise|come] from continuing operations, and
      there was no other comprehensive income."
balance:
  title: Balance sheet
  paragraphs:
    - "The position at 31 December {year} was approved by the board and signed on its behalf by {finance_chief}. Assets
      are carried at cost, less any write-down. Amounts are shown as current when they are [expected|due] to be settled
      within twelve months."
cash_flows:
  title: Statement of cash flows
  paragraphs:
    - "Cash flows for the year ended 31 December {year} are [presented|shown] by the indirect method. Interest and tax are
      paid in the year in which they are charged. Cash means bank balances and deposits that can be drawn within three
      months."
basis:
  title: Basis of preparation
  paragraphs:
    - "These statements cover the year ended 31 December {year} and are prepared at historical cost. Tables are in
      thousands of dollars, with deductions in brackets."
segments:
  title: Revenue by segment
  paragraphs: []
employees:
  title: Employee costs
  paragraphs:
    - "Wages and related charges [came to|totalled] ${wages} thousand ({prior_year}: ${prior_wages} thousand)."
research:
  title: Research and development
  paragraphs:
    - "Operating expenses include ${research} thousand ({prior_year}: ${prior_research} thousand) for research and
      development."
borrowings:
  title: Borrowings
  paragraphs:
    - "The term loan is unsecured, bears interest at a fixed rate and matures in {loan_maturity}."
commitments:
  title: Contingencies and later events
  paragraphs: []
subsidiaries:
  title: Subsidiaries of the company
  paragraphs:
    - "The company held shares in these undertakings at 31 December {year}."
certification:
  title: Officers' certification
  paragraphs:
    - "The officers certify that they have read this report and that, to their knowledge, it fairly presents the
      position of {company}."
