# How a question shows that it leans on the one before. Each value is a regular expression over folded text.
#   continues: words that begin a question which only changes a part of the last one, as in "and for 2023?"
#   refers: words that stand for something said before
#   compares: words by which a question keeps the earlier year beside its own
english:
  compares: compar\w+|than|versus|vs|since|differ\w*|change\w*
  continues: and|but|also|or|(what|how) about|same (for|in|question)|now|then|i meant?|what if
  refers: it|its|they|them|their|he|him|his|she|her|this|these|those|that(?= ?$| (one|year|quarter|period|mean))|(is|was|does|did|do|of|for|about|in|with) that|same|former|latter|else|which one
portuguese:
  compares: compar\w+|desde|diferenca
  continues: e|mas|tambem|ou|e quanto a|agora|entao
  refers: ele|ela|eles|elas|dele|dela|deles|delas|isso|disso|nisso|desse|dessa|nesse|nessa|esse|essa|seu|sua|mesmo|mesma
spanish:
  compares: compar\w+|desde|diferencia
  continues: y|pero|tambien|o|que hay de|ahora|entonces
  refers: ella|ellos|ellas|eso|esto|ese|esa|esos|esas|su|sus|mismo|misma
french:
  compares: compar\w+|depuis|difference
  continues: et|mais|aussi|ou bien|qu.en est.il|maintenant|alors
  refers: cela|ca|celui|celle|ceux|celles|cette|ces|son|sa|ses|leur|leurs|meme
german:
  compares: vergl\w+|seit|unterschied
  continues: und|aber|auch|oder|was ist mit|wie ist es mit|jetzt|dann
  refers: er|ihn|ihm|sein|seine|ihre|dies|diese|dieser|dieses|davon|dafur|dazu|damit|dort|dasselbe
italian:
  compares: confront\w+|rispetto|differenza
  continues: e|ma|anche|oppure|invece|ora|allora
  refers: lui|lei|loro|questo|questa|quello|quella|suo|sua|suoi|sue|stesso|stessa
dutch:
  compares: verge\w+|sinds|verschil
  continues: en|maar|ook|of|hoe zit het met|nu|dan
  refers: hij|hem|haar|hun|dit|deze|daarvan|daarvoor|ervan|daar|hetzelfde|dezelfde
