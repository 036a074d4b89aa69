# The words that the grading rules know. Every language is read together with English, since models often reply in it;
# where a word is in both, as "billion" is, the corpus's language wins.
#
# An entry is a regular expression of whole words, and `|` separates alternatives. Case and accents do not count.
# ` … ` is a gap of up to six words, and @source is any of `source`. Repeat nothing but letters without a bound.
# Entries of `scales`, `currencies`, `units`, `months` and `counts` are plain words.
#
#   percent, scales, currencies, units   what may follow a number; `units` groups the spellings of one unit
#   asks_in        leads to the unit in a question: "in USD millions"
#   asks_amount    the question wants a quantity, so the tolerance applies to a bare whole number
#   asks_label     the question wants a year, a code or the like, so no tolerance applies
#   asks_percent   the question wants a percentage
#   asks_decimals  the question sets a precision
#   asks_more      the question wants more than yes or no
#   asks_order     the order of a list counts
#   spending       an amount that may be given with either sign
#   falling        may make a figure negative; `rising` is its opposite
#   citation       stands before the number of a page or the like
#   refusal        says that the answer cannot be given; `bare_refusal` says so only as the whole answer
#   aside          an apology, or advice on where to look and how to calculate; `preamble` leads up to a statement
#   turn           begins what is said in spite of a caveat
#   guess, negation, bound   keep a statement from being definite
#   conclusion     marks the result of a longer answer
#   remark         begins what may follow a figure without changing it
#   filler         may surround a short answer without adding to it; a `preposition` among them may bound a figure
#   points         marks those of `percent` that are percentage points
english:
  percent: percent|per cent|percentage points?|pct|pp
  scales:
    3: thousand|thousands|k
    6: million|millions|mn|mm|m|mln
    9: billion|billions|bn|b|bln
    12: trillion|trillions|tn
  currencies:
    USD: $|us$|usd|dollar|dollars
    EUR: €|eur|euro|euros
    GBP: £|gbp
    BRL: r$|brl|reais
    JPY: ¥|jpy|yen
    CHF: chf
    CAD: c$|cad
    AUD: a$|aud
    INR: ₹|inr|rupees
  units:
    - second|seconds
    - minute|minutes|min
    - hour|hours|h
    - day|days
    - week|weeks
    - month|months
    - year|years
    - gram|grams|g
    - kilogram|kilograms|kg
    - tonne|tonnes|ton|tons
    - pound|pounds|lb|lbs
    - metre|metres|meter|meters
    - kilometre|kilometres|kilometer|kilometers|km
    - centimetre|centimetres|cm
    - mile|miles
    - foot|feet|ft
    - square metres|square meters|m2|sq m|sqm
    - square feet|sq ft
    - litre|litres|liter|liters
    - cent|cents
    - basis points|bps
    - times|x
  months: january|jan, february|feb, march|mar, april|apr, may, june|jun, july|jul, august|aug, september|sep|sept,
    october|oct, november|nov, december|dec
  counts: zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve
  asks_in: in|usd
  asks_amount: how (much|many|long|heavy|large|big|far)|amount|total|average|sum|price|cost|revenue|ratio|value|income
  asks_label: (what|which) (\w+ )?(year|page|clause|section|article|paragraph|chapter|number(?! of))|^when|code|extension|version|identifier|id|reference|zip|
    pin|
    (serial|phone|fax|order|lot|part|room|badge|invoice|account|model) number
  asks_percent: percent\w*|margin|rate
  asks_decimals: decimal places?|decimals
  asks_more: what|which|who|whom|where|when|why|how|explain|describe|list
  asks_order: order|ordered|ascending|descending|respectively|rank\w*|sort\w*|sequence
  spending: spend\w*|spent|pay|paid|payments?|expenditures?|expenses?|capex|costs?|dividends?|outflows?|purchases?|
    repurchases?
  falling: decreas\w+|declin\w+|fell|fall|fallen|drop|dropped|down|loss|lost|negative|minus|deficit|reduction|shrank|
    lower
  rising: increas\w+|rose|rise|grew|growth|gain|profit
  citation: pages?|p|pp|notes?|table|section|item|exhibit
  source: documents?|texts?|context|information|data|filings?|reports?|excerpts?|sources?|evidence|passages?|notes|
    pages?|
    statements?|corpus|materials?
  refusal: >-
    @source … (do|does|did) not (\w+ly )?(say|state|specify|mention|provide|include|contain|give|disclose|list|show|
    indicate|report|have|offer|answer|identify|name)|@source … (is|are) (silent|insufficient)|
    @source (contains?|gives?|provides?|has|have) no (\w+ )?(information|data|details?|answer|figure)|
    (i|we|assistant) … (cannot|could not|unable to|not able to) … (answer|say|tell|find|determine|provide|calculate|
    compute|give|
    confirm|access|assess|locate)|
    (cannot|could not|unable to|impossible to|not possible to) (be )?(\w+ly )?(answer|determine|calculate|compute|
    assess|ascertain)(d|ed)?|^(cannot|could not|unable to) (say|tell|find)|
    (i|we) (\w+ )?do not (\w+ly )?(know|have|see)|you have not provided|
    (no|not enough|insufficient|not sufficient) (\w+ ){0,2}(information|data) (is|was|on|about|regarding|to|provided|
    available|given|in|for)|
    not (\w+ly )?(stated|specified|mentioned|disclosed)|
    not (\w+ly )?(provided|given|included|available|found|listed|present|reported) (in|within) … @source
  bare_refusal: unknown|n/a|not (available|found|provided|given|answerable|known|sure|reported)|unanswerable|no answer|
    no idea|undisclosed|unspecified|unstated|undetermined|(no|not enough|insufficient) (information|data|evidence)
  preamble: ^(based on|according to|as an ai|as of)
  aside: sorry|apolog\w+|^unfortunately$|to (answer|calculate|determine|find|assess|obtain|get)|please|recommend|
    refer to|
    consult|(would|will|we|you|i) (\w+ly )?need|(be|is|are) (needed|required|necessary)|(if|once) you|
    you (can|could|may|might|should|would)|happy to|important to consider|in general|
    i can (\w+ly )?(help|guide|explain|assist|tell you how|show you how)|
    is (\w+ly )?(calculated|defined)|(can|might|may|would) (\w+ly )?be found
  courtesy: >-
    sorry|apolog\w+|let me know|(i )?hope (this|that)|you are welcome|thanks?|feel free|happy to|glad|anything else|
    (good|great) (question|luck)|(i|we) (\w+ )?(do not|cannot|have no|am not)
  turn: but|however|although|though|nevertheless|nonetheless|that said
  guess: probably|likely|maybe|perhaps|possibly|presumably|guess|either|alternatively|(could|might|may) (also )?be|
    appears?|seems?|suggests?|infer\w*|unclear|uncertain|missing|unavailable|indeterminate
  negation: not|no|never|cannot|neither|nor|without|except|other than|rather than|instead of|wrong|unable
  bound: (more|less|fewer|greater|higher|lower) than|at (least|most)|up to|(over|under|above|below)(?= [$€£]?\d)
  conclusion: therefore|thus|hence|so|answer|rounded|rounding|in conclusion
  remark: rounded|(as )?per the|found in|(as )?(shown|stated|reported|listed) (in|on)|according to|based on
  filler: the|a|an|will|is|are|was|were|it|he|she|they|in|at|on|of|by|from|to|for|with|who|which|and|answer|final|
    lives|its|
    about|approximately|roughly|around
  preposition: in|at|on|of|by|from|to|for|with
  points: points?|pp
  article: the|a|an
  none: none|nothing|nil|nobody|no one|there (is|are|was|were) none
  "yes": "yes|true"
  "no": "no|false"
  "and": and
  "or": or

portuguese:
  percent: por cento|porcento|pontos? percentua(l|is)
  scales:
    3: mil|milhar|milhares
    6: milhão|milhões|mi
    9: bilhão|bilhões|bi|mil milhões
    12: trilhão|trilhões|tri|bilião|biliões
  currencies: {USD: dólar|dólares, BRL: real}
  units: [segundos, minuto|minutos, hora|horas, dia|dias, semana|semanas, mês|meses, ano|anos, grama|gramas,
    quilo|quilos|quilogramas, tonelada|toneladas, metro|metros, quilómetros, metros quadrados, litro|
    litros, centavos, vezes]
  months: janeiro, fevereiro, março, abril, maio, junho, julho, agosto, setembro, outubro, novembro, dezembro
  counts: zero, um|uma, dois|duas, três, quatro, cinco, seis, sete, oito, nove, dez, onze, doze
  asks_in: em
  asks_amount: quant[oa]s?|valor|montante|média|preço|custo|receita|lucro
  asks_label: (que|qual|qual o|qual é o|qual foi o) (ano|página)|^quando|código|ramal|versão|identificador|referência|
    cep|
    cpf|cnpj|matrícula|número d[eoa] (série|telefone|pedido|lote|processo|sala|contrato)
  asks_percent: percent\w+|porcent\w+|margem|taxa
  asks_decimals: casas? decima(l|is)
  asks_more: qual|quais|quem|onde|quando|como|quant[oa]s?|por que|porquê|o que|explique
  asks_order: ordem|crescente|decrescente|respec?tivamente
  spending: gast\w+|pag(ou|os?|as?|amentos?)|despesas?|custos?|dividendos
  falling: queda|caiu|caíram|redução|diminui\w+|recu(o|ou)|prejuízo|perda|negativ[oa]s?|menos|déficit|défice
  rising: aument\w+|subiu|alta|cresc\w+|lucro
  citation: páginas?|pág|nota|tabela|sec?ção
  source: documentos?|textos?|contexto|informaç(ão|ões)|dados|relatórios?|trechos?|fontes?|notas|páginas?
  refusal: >-
    @source … não (\w+mente )?(diz|dizem|informam?|mencionam?|especificam?|indicam?|cont[eé]m|traz|trazem|apresentam?|
    fornecem?|inclu(i|em)|mostram?|citam?|referem?|permitem?)|
    (não (é|foi) possível|impossível|não (posso|consigo|consegui)|não há como) (\w+ )?(responder|determinar|dizer|saber|
    encontrar|calcular|informar|identificar|confirmar)|não (sei|encontrei|tenho)|
    não (há|existem?) (\w+ )?(informaç(ão|ões)|dados)|não (\w+ )?(informad|mencionad|especificad|divulgad)[oa]s?|
    não (constam?|aparecem?|est(á|ão) disponíve(l|is)|foi encontrad[oa]) … @source
  bare_refusal: desconhecid[oa]|não (consta|disponível|encontrad[oa]|se sabe)|sem (resposta|informaç(ão|ões)|dados)|
    (informaç(ão|ões)|dados) (insuficientes?|indisponíve(l|is)|não disponíve(l|is))
  preamble: ^(com base|de acordo)
  aside: desculpe|lamento|sinto muito|^infelizmente$|por favor|recomendo|consulte|seria (necessário|preciso)
  turn: mas|porém|contudo|no entanto|entretanto|embora|todavia
  guess: provavelmente|talvez|possivelmente|pode(ria)? ser|parece|sugere|acho|incerto
  negation: não|nunca|nem|sem|exceto|em vez de|nenhuma?
  bound: (mais|menos|acima|abaixo) d[eo]|pelo menos|no (mínimo|máximo)|(superior|inferior) a
  conclusion: portanto|logo|assim|então|resposta|arredonda\w+
  filler: o|os|as|um|uma|é|são|foi|foram|era|ele|ela|em|no|na|de|do|da|dos|das|por|pelo|pela|que|e|resposta|mora|fica|
    cerca|aproximadamente
  preposition: em|no|na|de|do|da|dos|das|por|pelo|pela
  points: pontos?
  article: o|a|os|as
  none: nenhuma?|nada|ninguém|não (há|houve|existem?)( nenhuma?)?
  "yes": sim|verdadeiro
  "no": não|falso
  "and": e
  "or": ou

spanish:
  percent: por ciento|puntos porcentuales
  scales: {3: mil|miles, 6: millón|millones, 9: mil millones|miles de millones|millardos, 12: billón|billones}
  currencies: {USD: dólar|dólares}
  units: [hora|horas, día|días, semana|semanas, mes|meses, año|años, gramos, toneladas, metros, metros cuadrados]
  months: enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre, octubre, noviembre, diciembre
  counts: cero, uno|una, dos, tres, cuatro, cinco, seis, siete, ocho, nueve, diez, once, doce
  asks_in: en
  asks_amount: cuánt[oa]s?|importe|valor|precio|coste|costo|ingresos
  asks_label: qué (año|página)|cuándo|código|extensión|versión|referencia
  asks_percent: porcent\w+|margen|tasa
  asks_decimals: decimal(es)?
  asks_more: qué|cuál(es)?|quién|dónde|cuándo|cómo|cuánt[oa]s?
  asks_order: orden|respectivamente
  spending: gast\w+|pag(ó|os|ado)|dividendos
  falling: caída|cayó|disminu\w+|descenso|bajó|pérdidas?|negativ[oa]|menos
  rising: aument\w+|subió|beneficio
  citation: páginas?|pág|nota|tabla|sección
  source: documentos?|textos?|contexto|información|datos|informes?|fuentes?
  refusal: >-
    @source … no (lo )?(dicen?|indican?|mencionan?|especifican?|contienen?|proporcionan?|incluyen?)|no (lo )?sé$|
    no (es posible|puedo|se puede) (responder|determinar|saber|calcular|encontrar)|no (hay|tengo) (\w+ )?(información|
    datos)|
    no se (menciona|especifica|indica)
  bare_refusal: desconocido|no (disponible|consta)|sin (información|datos)
  preamble: ^según
  aside: lo siento|^lamentablemente$|por favor|consulte
  turn: pero|sin embargo|aunque|no obstante
  guess: probablemente|quizás?|tal vez|podría ser|parece
  negation: nunca|ni|sin|excepto|ningun[oa]?
  bound: (más|menos) de|al menos
  conclusion: por (lo )?tanto|así que|respuesta
  filler: el|la|los|las|es|son|fue|en|de|del|por|que|y|respuesta|aproximadamente
  preposition: en|de|del|por
  points: puntos
  article: el|la|los|las
  none: ningun[oa]|nada|nadie|no (hay|hubo)( ningun[oa])?
  "yes": sí|verdadero
  "no": falso
  "and": "y"
  "or": o|u

french:
  percent: pour cent|pourcent|points? de pourcentage
  scales: {3: mille|milliers, 9: milliard|milliards|md|mds|mrd, 12: billion|billions}
  units: [heure|heures, jour|jours, semaine|semaines, mois, ans, grammes, mètres carrés]
  months: janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre, novembre, décembre
  counts: zéro, un|une, deux, trois, quatre, cinq, six, sept, huit, neuf, dix, onze, douze
  asks_in: en
  asks_amount: combien|montant|valeur|prix|coût
  asks_label: quelle (année|page)|quand|numéro|référence
  asks_percent: pourcent\w*|marge|taux
  asks_decimals: décimales?
  asks_more: quel(le)?s?|qui|quand|comment|combien|pourquoi
  asks_order: ordre|respectivement
  spending: dépens\w+|payé|versé|dividendes
  falling: baissé?|diminu\w+|reculé?|chuté?|pertes?|négati(f|ve)|moins
  rising: hausse|augment\w+|bénéfice
  citation: tableau
  source: documents?|textes?|contexte|informations?|données|rapports?
  refusal: >-
    @source … (ne (le )?|n')(dit|disent|précisen?t?|mentionnen?t?|indiquen?t?|contien(nen)?t|fourni(ssen)?t) pas|
    je ne sais pas|(je ne peux pas|impossible de|pas possible de) (répondre|déterminer|dire|calculer|trouver)|
    (aucune|pas d') ?informations?|(pas|non) (précisé|mentionné|indiqué)e?s?
  bare_refusal: inconnue?|non disponible
  preamble: ^(selon|d'après)
  aside: désolée?|^malheureusement$|veuillez
  turn: mais|cependant|toutefois|bien que
  guess: probablement|peut-être|pourrait être|semble
  negation: pas|non|jamais|ni|sans|sauf|aucune?
  bound: (plus|moins) de|au moins
  conclusion: donc|ainsi|réponse
  filler: le|la|les|l|d|c|il|elle|est|sont|était|en|de|du|des|par|et|réponse|environ
  preposition: d|en|de|du|des|par
  points: points?
  article: le|la|les|l
  none: aucune?|rien|personne|il n'y en a (pas|aucune?)
  "yes": oui|vrai
  "no": non|faux
  "and": et
  "or": ou

german:
  percent: prozent|prozentpunkte
  scales: {3: tausend|tsd, 6: millionen|mio, 9: milliarde|milliarden|mrd, 12: billion|billionen}
  units: [stunde|stunden, tag|tage|tagen, woche|wochen, monat|monate, jahr|jahre, gramm, tonnen, quadratmeter]
  months: januar, februar, märz, april, mai, juni, juli, august, september, oktober, november, dezember
  counts: "null, eins, zwei, drei, vier, fünf, sechs, sieben, acht, neun, zehn, elf, zwölf"
  asks_amount: wie (viele?|hoch|lange?)|betrag|wert|preis|umsatz
  asks_label: welche[mrs]? (jahr|seite)|wann|\w*nummer|durchwahl
  asks_percent: prozent\w*|marge
  asks_decimals: nachkommastellen?|dezimalstellen?
  asks_more: was|welche\w?|wer|wo|wann|wie|warum
  asks_order: reihenfolge
  spending: ausgaben|ausgegeben|gezahlt|zahlte|kosten|dividenden?
  falling: rückgang|sank|gesunken|fiel|verlust|negativ
  rising: anstieg|stieg|gestiegen|gewinn
  citation: seite|tabelle|abschnitt
  source: dokumenten?|dokument|texte?|kontext|informationen|daten|berichte?|unterlagen
  refusal: >-
    @source … (sag(t|en)|nenn(t|en)|enth(ält|alten)|erwähn(t|en)|geben|gibt|mach(t|en)) … (nicht|nichts|keine angaben?)|
    ich weiß (es )?nicht|(kann|lässt sich) … nicht (\w+ )?(beantworten|bestimmen|sagen|ermitteln|berechnen)|
    keine (informationen|angaben?)|nicht (angegeben|erwähnt|genannt)
  bare_refusal: unbekannt|nicht verfügbar
  preamble: ^laut
  aside: tut mir leid|^leider$|bitte
  turn: aber|jedoch|allerdings|obwohl
  guess: wahrscheinlich|vielleicht|vermutlich|könnte|scheint|entweder
  negation: nicht|nichts|kein\w*|nie|weder|ohne|außer
  bound: (mehr|weniger) als|mindestens|höchstens|bis zu
  conclusion: daher|somit|folglich|antwort
  filler: der|die|das|dem|den|ist|sind|war|es|er|sie|im|von|und|antwort|etwa|rund
  preposition: im|von
  points: prozentpunkte
  article: der|die|das
  none: kein(e|er|s)|nichts|niemand|es (gibt|gab) keine
  "yes": ja|wahr
  "no": nein|falsch
  "and": und
  "or": oder

italian:
  percent: per cento|percento|punti percentuali
  scales: {3: mila|mille|migliaia, 6: milione|milioni, 9: miliardo|miliardi|mld}
  currencies: {USD: dollari}
  units: [ora|ore, giorno|giorni, settimane, mese|mesi, anno|anni, grammi, tonnellate, metri, metri quadrati]
  months: gennaio, febbraio, marzo, aprile, maggio, giugno, luglio, agosto, settembre, ottobre, novembre, dicembre
  counts: zero, uno|una, due, tre, quattro, cinque, sei, sette, otto, nove, dieci, undici, dodici
  asks_amount: quant[oaie]|importo|valore|prezzo|costo
  asks_label: (che|quale) (anno|pagina)|^quando|codice|versione|riferimento
  asks_percent: percentuale|margine|tasso
  asks_decimals: decimal[ei]
  asks_more: qual[ei]?|chi|dove|quando|come|quant[oaie]|perché
  asks_order: ordine|rispettivamente
  spending: spes[oae]|pagat[oi]|dividendi
  falling: calo|diminu\w+|sces[oa]|perdita|negativ[oa]|meno
  rising: aument\w+|crescita|utile
  citation: pagina|nota|tabella|sezione
  source: document[oi]|test[oi]|contesto|informazioni|dati|relazione|fonti
  refusal: >-
    @source … non (lo )?(dice|dicono|indica(no)?|menziona(no)?|specifica(no)?|contiene|contengono|riporta(no)?)|
    non (lo )?so|non (è possibile|posso) (rispondere|determinare|dire|calcolare|trovare)|
    non (ci sono|ho) (informazioni|dati)|non (è )?(specificat|indicat|menzionat)[oaie]
  bare_refusal: sconosciuto|non disponibile
  preamble: ^(secondo|in base)
  aside: mi dispiace|^purtroppo$|per favore
  turn: ma|tuttavia|però|sebbene
  guess: probabilmente|forse|potrebbe essere|sembra
  negation: non|mai|senza|tranne|nessun[oa]?
  bound: (più|meno) di|almeno
  conclusion: quindi|pertanto|dunque|risposta
  filler: il|lo|la|i|gli|le|l|è|sono|era|di|del|della|da|risposta|circa
  preposition: di|del|della|da
  points: punti
  article: il|lo|la|i|gli|le|l
  none: nessun[oa]|niente|nulla|non ce ne sono
  "yes": sì|vero
  "no": falso
  "and": e|ed
  "or": o|oppure

dutch:
  percent: procent|procentpunt
  scales: {3: duizend|duizenden, 6: miljoen|miljoenen, 9: miljard|miljarden|mld, 12: biljoen}
  units: [uur, dag|dagen, weken, maand|maanden, jaar, vierkante meter]
  months: januari, februari, maart, april, mei, juni, juli, augustus, september, oktober, november, december
  counts: nul, één, twee, drie, vier, vijf, zes, zeven, acht, negen, tien, elf, twaalf
  asks_amount: hoeveel|hoe (hoog|lang)|bedrag|waarde|prijs|omzet
  asks_label: welke? (jaar|pagina)|wanneer|\w*nummer|versie
  asks_percent: procent\w*|marge
  asks_decimals: decimaal|decimalen
  asks_more: wat|welke?|wie|waar|wanneer|hoe|hoeveel|waarom
  asks_order: volgorde|respectievelijk
  spending: uitgaven|uitgegeven|betaald|kosten|dividend
  falling: daling|daalde|gedaald|afname|verlies|negatief
  rising: stijging|steeg|gestegen|winst
  citation: pagina|blz|tabel
  source: documenten|document|tekst|informatie|gegevens|verslag|bronnen
  refusal: >-
    @source … (zeg(t|gen)|vermeld(t|en)|bevat(ten)?|noem(t|en)) … (niet|niets|geen informatie)|ik weet het niet|
    kan … niet (worden )?(beantwoord(en)?|bepalen|bepaald|zeggen|vinden)|geen (informatie|gegevens)|niet (vermeld|
    genoemd)
  bare_refusal: onbekend|niet beschikbaar
  preamble: ^(volgens|op basis van)
  aside: het spijt me|^helaas$|raadpleeg
  turn: maar|echter|hoewel
  guess: waarschijnlijk|misschien|mogelijk|lijkt
  negation: niet|niets|geen|nooit|noch|zonder|behalve
  bound: (meer|minder) dan|minstens|hoogstens
  conclusion: dus|daarom|antwoord
  filler: de|het|een|zijn|hij|zij|van|door|en|antwoord|ongeveer
  preposition: van|door
  points: procentpunt
  article: de|het|een
  none: geen|niets|niemand|er (zijn|waren) er geen
  "yes": ja|waar
  "no": nee|onwaar
  "and": en
  "or": of
