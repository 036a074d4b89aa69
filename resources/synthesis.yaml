# The analytical methods that a writer may be asked for.
#   sources: the pages that it needs.  arithmetic: it is drawn only for text with figures, and needs an
#   expression.  period: it is drawn only for text that names a year.
methods:
  look_up:
    task: Ask for one specific fact, such as a name, a date, a place or an amount.
  cause:
    task: Ask for the stated cause, reason or purpose of something specific.
  condition:
    task: Ask what a stated rule, requirement or procedure lays down for one specific case.
  list:
    task: Ask for all the members of a small, closed set.
  extreme:
    task: Ask which member of a group is the greatest, least, first or last by some measure, without naming the members.
  chain:
    task: Describe a thing by a fact on one page, without naming it, and ask for a fact about it from another page.
    sources: 2
  combination:
    task: Ask for one thing that follows only from two facts together, which are stated on different pages.
    sources: 2
  difference:
    task: Ask by how much one quantity exceeds another of the same kind.
    arithmetic: true
  total:
    task: Ask for the sum or the mean of several quantities, where it is not stated.
    arithmetic: true
  ratio:
    task: Ask for one quantity as a share or a multiple of another.
    arithmetic: true
  change:
    task: Ask by what percentage a quantity changed from one period to another.
    arithmetic: true
    period: true

# Regular expressions for wording that leans on what only the writer saw. `page` is refused in every question, and
# `document` in those asked of a whole corpus.
pointers:
  english:
    page: >-
      (this|these|(the )?(above|given|provided|shown|cited|quoted)) (passage|excerpt|text|page|table|section|paragraph|source)s?|the
      (passage|excerpt)s?(?! of)|(to|in|from) the (text|context)(?! of)|(table|text|mentioned|shown|listed|described)
      (above|below)(?! \W?\d)|(page|passage|source) \d+
    document: (this|these|the) (document|report|file|filing)s?(?! (of|on|by|for|that|titled))
  portuguese:
    page: >-
      [nd]?es[st][ea]s? (trecho|passagem|excerto|texto|página|tabela|seção|secção|parágrafo)s?|[nd]?o
      (trecho|excerto|texto)(?! d[eoa])|(tabela|mencionad[oa]s?) (acima|abaixo)|(página|trecho|fonte) \d+
    document: ([nd]?es[st]e|[nd]?o) (documento|relatório|arquivo)(?! (d[eoa]|sobre|que))
  spanish:
    page: >-
      est[ea]s? (pasaje|fragmento|texto|página|tabla|sección|párrafo)s?|d?el (pasaje|fragmento|texto)(?! del?\b)|tabla
      anterior|(página|pasaje|fuente) \d+
    document: (este|d?el) (documento|informe|archivo)(?! (del?|sobre|que)\b)
  french:
    page: >-
      (ce|cet|cette|ces) (passage|extrait|texte|page|tableau|section|paragraphe)s?|(le passage|l.extrait|le
      texte)(?! d[eu'’])|ci-dessus|ci-dessous|(page|passage|source) \d+
    document: (ce|le|du) (document|rapport|fichier)(?! (d[eu'’]|sur|qui|entre))
  german:
    page: >-
      (diese[mnrs]?|obige[mnrs]?) (Abschnitt|Auszug|Text|Seite|Tabelle|Absatz|Passage)e?s?|(im|laut|dem)
      (Text|Auszug)(?! de[rs])|oben genannte[mnrs]?|(Seite|Passage|Quelle) \d+
    document: (diese[mrs]|im|laut|dem) (Dokument|Bericht)e?s?(?! (de[rs]|über|von|zu))
  italian:
    page: >-
      quest[oaie] (brano|passaggio|estratto|testo|pagina|tabella|sezione|paragrafo)|(il|nel|dal) (brano|testo)(?! d[ie])|tabella
      (sopra|precedente)|(pagina|brano|fonte) \d+
    document: (questo|il|nel|dal) (documento|rapporto)(?! (d[ie]|su|che|tra))
  dutch:
    page: >-
      (deze|dit|bovenstaande?) (passage|fragment|tekst|pagina|tabel|sectie|alinea)|(de tekst|de passage|het
      fragment)(?! van)|hierboven|(pagina|passage|bron) \d+
    document: (dit|het) (document|rapport|verslag)(?! (van|over|dat))
