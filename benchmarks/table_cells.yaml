# 100 cells of the financial statements among FinanceBench's evidence pages: page, figure, words of the row's label, and
# the column's year (or a word of its header, where it has no year). They are the first 105 figures of
# `python benchmarks/tables.py FOLDER --draw`, less a page number and four figures that stand inside a label.
# Model-labelled: a language model read each from the page's plain text, before the extractor was written.
3M_2018_10K:
  - [58, "1,915", "Finished goods", "2017"]
  - [58, "29,626", "Treasury stock", "2018"]
  - [60, "57", "Deferred income taxes", "2018"]
  - [60, "408", "Accounts payable", "2018"]
3M_2022_10K:
  - [48, "10.18", "diluted", "2022"]
  - [52, "1,831", "Depreciation and amortization", "2022"]
  - [52, "3,388", "Dividends paid", "2020"]
  - [52, "5,350", "financing activities", "2022"]
ACTIVISIONBLIZZARD_2019_10K:
  - [70, "4,514", "Subscription, licensing", "2019"]
  - [73, "64", "operating lease cost", "2019"]
  - [73, "116", "Proceeds from maturities", "2018"]
  - [73, "1,740", "Repayment of long-term debt", "2018"]
ADOBE_2015_10K:
  - [59, "510,007", "other intangibles", "2015"]
  - [63, "333,701", "Stock-based compensation", "2014"]
  - [63, "21,297", "Effect of foreign currency", "2015"]
ADOBE_2016_10K:
  - [62, "4,051,194", "Gross profit", "2015"]
  - [62, "2.35", "Basic net income", "2016"]
  - [62, "508,480", "compute diluted", "2014"]
ADOBE_2017_10K:
  - [57, "12,697,246", "Total assets", "2016"]
  - [61, "22,564", "Accrued expenses", "2015"]
  - [61, "69,430", "paid for interest", "2017"]
ADOBE_2022_10K:
  - [54, "41", "Product", "2021"]
  - [54, "19", "Investment gains", "2022"]
  - [57, "291", "re-issuance of treasury stock", "2021"]
AMAZON_2017_10K:
  - [38, "90", "Other income (expense)", "2016"]
  - [38, "480", "Basic", "2017"]
  - [40, "1,837", "Treasury stock", "2017"]
AMAZON_2019_10K:
  - [38, "22,620", "Technology and content", "2017"]
  - [38, "201", "Other operating expense", "2019"]
  - [38, "300", "Total non-operating", "2017"]
AMCOR_2023_10K:
  - [50, "805", "attributable to Amcor", "2022"]
  - [50, "939", "attributable to Amcor", "2021"]
  - [52, "134", "Deferred tax assets", "2023"]
AMD_2015_10K:
  - [56, "947", "Research and development", "2015"]
  - [56, "30", "Restructuring", "2013"]
AMERICANEXPRESS_2022_10K:
  - [96, "7,252", "Salaries", "2022"]
  - [98, "20,548", "Interest-bearing deposits", "2021"]
  - [98, "38,675", "Long-term debt", "2021"]
AMERICANWATERWORKS_2020_10K:
  - [86, "57", "Impairment charge", "2018"]
  - [86, "60", "Net short-term borrowings", "2018"]
  - [86, "15", "Debt issuance costs", "2019"]
AMERICANWATERWORKS_2021_10K:
  - [86, "44", "sale of businesses", "2019"]
  - [86, "181", "Diluted", "2019"]
  - [88, "1,654", "Capital expenditures", "2019"]
AMERICANWATERWORKS_2022_10K:
  - [82, "281", "Current portion", "2022"]
  - [82, "701", "Accrued liabilities", "2021"]
  - [82, "2,811", "Total current liabilities", "2022"]
BESTBUY_2017_10K:
  - [56, "7,618", "Selling, general", "2016"]
  - [56, "198", "Restructuring charges", "2016"]
  - [56, "897", "attributable to Best Buy", "2016"]
BESTBUY_2019_10K:
  - [52, "2,032", "Short-term investments", "2018"]
  - [52, "466", "Other current assets", "2019"]
BESTBUY_2023_10K:
  - [42, "1,676", "Accounts payable", "2021"]
  - [42, "737", "property and equipment", "2022"]
  - [42, "568", "Dividends paid", "2021"]
BLOCK_2016_10K:
  - [68, "14,686", "Restricted cash", "2015"]
  - [68, "215,365", "Customers payable", "2015"]
  - [68, "57,745", "Other liabilities", "2016"]
BLOCK_2020_10K:
  - [86, "215,967", "before income tax", "2020"]
  - [90, "375,446", "Net income (loss)", "2019"]
  - [90, "47,478", "Other assets and liabilities", "2019"]
BOEING_2018_10K:
  - [52, "10,657", "Long-term debt", "2018"]
  - [52, "15,083", "other comprehensive loss", "2018"]
  - [52, "1,713", "Total equity", "2017"]
BOEING_2022_10K:
  - [55, "11,016", "Sales of services", "2020"]
  - [55, "49,954", "Cost of products", "2021"]
  - [55, "2,533", "Interest and debt expense", "2022"]
COCACOLA_2017_10K:
  - [74, "50", "dilutive securities", "2016"]
  - [76, "3,667", "Trade accounts receivable", "2017"]
CORNING_2020_10K:
  - [70, "11,303", "Net sales", "2020"]
  - [70, "1,066", "attributable to Corning", "2018"]
CORNING_2021_10K:
  - [65, "7,772", "Cost of sales", "2020"]
  - [65, "1.30", "Basic", "2021"]
  - [65, "1.11", "Basic", "2019"]
CORNING_2022_10K:
  - [60, "16,778", "Retained earnings", "2022"]
  - [60, "20,532", "Treasury stock", "2022"]
COSTCO_2021_10K:
  - [38, "14,215", "Merchandise inventories", "2021"]
  - [38, "23,492", "Property and equipment", "2021"]
  - [38, "1,297", "other comprehensive loss", "2020"]
CVSHEALTH_2018_10K:
  - [302, "2.00", "Dividends declared", "2017"]
  - [304, "13,630", "Intangible assets", "2017"]
  - [304, "196,456", "Total assets", "2018"]
CVSHEALTH_2022_10K:
  - [108, "254,795", "Total operating costs", "2020"]
  - [110, "47,377", "Common stock", "2021"]
  - [110, "300", "Noncontrolling interests", "2022"]
GENERALMILLS_2019_10K:
  - [53, "15,619.8", "Net sales", "2017"]
  - [53, "6.5", "Divestitures loss", "2017"]
  - [55, "7,341.9", "Total current liabilities", "2018"]
GENERALMILLS_2020_10K:
  - [50, "2,031.0", "Deferred income taxes", "2019"]
  - [52, "601.6", "Purchases of common stock", "2018"]
  - [52, "10.7", "Prepaid expenses", "2018"]
GENERALMILLS_2022_10K:
  - [45, "194.1", "Divestitures", "2022"]
  - [49, "2,735.0", "Net earnings, including", "2022"]
  - [49, "94.9", "Stock-based compensation", "2020"]
JOHNSON_JOHNSON_2022_10K:
  - [46, "187,378", "Total liabilities and", "2022"]
  - [47, "14,603", "Research and development expense", "2022"]
  - [47, "181", "In-process research", "2020"]
JOHNSON_JOHNSON_2023Q2_EARNINGS:
  - [10, "6,226", "Selling, marketing", "2022"]
  - [10, "7.1", "Selling, marketing", "Increase"]
  - [10, "0.5", "Restructuring", "2023"]
