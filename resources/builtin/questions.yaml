# {name} is a fact (see figures.py). The questions with a "none" answer are in matters.yaml.

# Worded unlike the page. The evidence is wherever the facts in the answer were printed.
lookup:
  headcount: {question: "How many people did {company} employ at the end of {year}?", answer: "{employees}"}
  leader: {question: "Who was the CEO of {company} in {year}?", answer: "{chief_executive}"}
  auditor: {question: "Which accounting firm signed off the {year} books of {company}?", answer: "{auditor}"}
  seat: {question: "In which town was {company} legally based in {year}?", answer: "{headquarters}"}
  factory:
    question: How much floor space did the biggest factory of {company} have in {year}?
    answer: "{main_site_area} square metres"
  capex: {question: "What was the capital expenditure of {company} in {year}?", answer: "${capital_expenditure} thousand"}
  payout: {question: "How much cash did {company} hand to its shareholders in {year}?", answer: "${dividends} thousand"}
  research: {question: "How much did {company} spend on R&D in {year}?", answer: "${research} thousand"}
  maturity:
    question: According to its {year} annual report, by what year must {company} pay back its bank debt?
    answer: "{loan_maturity}"
  abroad:
    question: In which country was {subsidiary} registered, according to the {year} annual report of {company}?
    answer: "{subsidiary_country}"

# The result is (value - minus) / over * times, rounded half up to `places`.
calculation:
  gross_margin:
    question: What was the gross margin of {company} in {year}, as a percentage of revenue to one decimal place?
    formula: {value: gross_profit, over: revenue, times: 100, places: 1}
    answer: "{result}%"
  current_ratio:
    question: What was the current ratio (current assets over current liabilities) of {company} at the end of {year}, to
      two decimal places?
    formula: {value: current_assets, over: current_liabilities, places: 2}
    answer: "{result}"
  overhead_growth:
    question: By what percentage did the operating expenses of {company} change in {year} from the year before? Give one
      decimal place, with a minus sign for a fall.
    formula: {value: operating_expenses, minus: prior_operating_expenses, over: prior_operating_expenses, times: 100, places: 1}
    answer: "{result}%"
  segment_share:
    question: What percentage of the {year} revenue of {company} came from its largest segment, to one decimal place?
    formula: {value: largest_segment_revenue, over: segment_total, times: 100, places: 1}
    answer: "{result}%"
  profit_per_head:
    question: What operating profit did {company} earn in {year} per person employed at the year end, to the nearest dollar?
    formula: {value: operating_profit, over: employees, times: 1000, places: 0}
    answer: "${result}"
  inventory_days:
    question: How many days of inventory did {company} hold at the end of {year} (year-end inventories over cost of sales,
      times 365), to one decimal place?
    formula: {value: inventories, over: cost_of_sales, times: 365, places: 1}
    answer: "{result} days"
  cash_return:
    question: What was the {year} operating cash flow of {company} as a percentage of its year-end total assets, to one
      decimal place?
    formula: {value: operating_cash_flow, over: total_assets, times: 100, places: 1}
    answer: "{result}%"

# No template may state any of these.
unanswerable:
  salary: What salary did the CEO of {company} receive in {year}?
  market: What market share did {company} have in {year}?
  patents: How many patents did {company} hold at the end of {year}?
  advertising: How much did {company} spend on advertising in {year}?
  age: What was the average age of the workforce of {company} in {year}?
  stock: What was the share price of {company} at the end of {year}?
