# What the linked notes are called. A stem is a head joined to a tail; none is a name that a report uses.
heads: [Babbel, Cobbin, Dwindo, Frimble, Gantry, Hobbel, Jumbri, Kipple, Lollin, Muddel, Niblo, Pockle, Quibbo, Rumple,
  Scumble, Tiddel, Vimble, Waddel, Yabbel, Zindle]
tails: [bairn, dusk, fern, flint, frost, gorse, hatch, knap, latch, moss, nook, plume, quirk, rill, sedge, snipe, sprig,
  tarn, twist, whin]
# Each stem is used twice, once in each [title, alias] form, so that a subject has a namesake to be mistaken for.
kinds:
  person: {folder: people, names: [["{given} {stem}", "{initial}. {stem}"], ["{given} {stem}", "{initial}. {stem}"]]}
  site: {folder: sites, names: [["{stem} Depot", "{stem} Sheds"], ["{stem} Workshop", "{stem} Yard"]]}
  project: {folder: projects, names: [["Project {stem}", "{stem} Scheme"], ["Operation {stem}", "{stem} Drive"]]}
  product: {folder: products, names: [["{stem} Classic", "{stem} Mk1"], ["{stem} Compact", "{stem} Mini"]]}
  supplier: {folder: suppliers, names: [["{stem} Brothers", "{stem} Bros"], ["{stem} Cooperative", "{stem} Co-op"]]}
  incident: {folder: incidents, names: [["{stem} Mishap", "{stem} Case"], ["{stem} Mix-up", "{stem} Affair"]]}
