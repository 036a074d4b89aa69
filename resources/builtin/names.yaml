# Invented names. A company is a head joined to a tail, so heads times tails is the most companies a corpus can have.
group: Ombervane Group
heads: [Azzel, Bramvo, Brindle, Calvo, Crindle, Dovra, Drumma, Elvo, Embri, Fazzle, Fennow, Glimmo, Gorrel, Hazzo,
  Hulmi, Ibbery, Ivrel, Jandle, Jorvi, Kelvo, Krindo, Lummo, Lurvi, Mizzel, Morvo, Nembri, Nuvvel, Obbery, Orvi,
  Pendlo, Plimmo, Quarvo, Quillo, Rindlo, Ruvvel, Skelvo, Snorri, Tazzel, Thrummo, Ulvo, Umbri, Vandlo, Vorri, Wimblo,
  Wrennow, Xandri, Yarvo, Yelmi, Zembri, Zorvo]
tails: [bank, beck, bourne, brook, cairn, cliff, combe, crest, croft, dale, dell, fell, field, firth, forge, garth, gate,
  glen, grove, haven, heath, holm, hurst, keep, loch, marsh, mead, mere, moor, ness, peak, reach, ridge, shaw, spire,
  stead, thorn, vale, wick, wold]
given: [Abrel, Bexa, Corvane, Delphet, Eskar, Fenella, Gavrin, Hesper, Ilvo, Jessamy, Kestrin, Lorvia, Marrec, Nerith,
  Oswy, Perrin, Quenna, Rosk, Sabeth, Tavish, Ulla, Vesna, Wystan, Yorrel]
family: [Ashgrindle, Blethercote, Crumwhistle, Dappleworth, Eddlesnow, Fimbleby, Gristlemere, Hobbenhall, Inkersole,
  Jarrowmead, Kettlewisp, Larkspindle, Mossgather, Nettlequay, Ottervane, Pellowick, Quarrendew, Rookwhittle,
  Sallowbrine, Thistlemarch, Umberlow, Vetchmoor, Wickerdown, Yarrowgild]
towns: [Ambersluice, Brackenquay, Cinderhythe, Dunmarrow, Eelsferry, Foxmarrow, Gullswithy, Harrowmizzen, Ironwithy,
  Juniperhythe, Kelpminster, Lanternby, Mistlequay, Newt Hollow, Owlsmarket, Pebblemarch, Quincehaven, Rushlantern,
  Saltwhistle, Tallowferry, Umberquay, Vinegarth, Wrenminster, Yewsluice]
countries: [Aldervia, Brenmark, Corvonia, Drevland, Estmarra, Halvoria, Ishmere, Norvessa, Ostrelia, Tessarine]
auditors: [Tallymore & Finch LLP, Ledgerwick Pruett LLP, Countwell Obb LLP, Sumner Quillby LLP, Reckonby & Voss LLP,
  Abacott Wrenn LLP]
partners: [Amblecog Supply, Bellowick Traders, Coppervetch Works, Dunderlin Freight, Eiderhook Services,
  Flintwhistle Partners, Gossamar Systems, Heronwick Stores, Inglecog Engineering, Jackdrift Leasing, Knottlebay Mills,
  Loomhollow Agencies]
trades:
  - {name: Instruments, goods: measuring instruments, segments: [Gauges, Sensors, Optics, Calibration, Laboratory Scales]}
  - {name: Foods, goods: packaged foods, segments: [Bakery, Preserves, Frozen Meals, Beverages, Confectionery]}
  - {name: Marine, goods: equipment for ships, segments: [Propellers, Winches, Navigation, Hull Coatings, Rigging]}
  - {name: Textiles, goods: technical fabrics, segments: [Yarns, Workwear, Upholstery, Sailcloth, Filters]}
  - {name: Ceramics, goods: fired ceramics, segments: [Tiles, Insulators, Tableware, Refractories, Glazes]}
  - {name: Machinery, goods: farm machinery, segments: [Harvesters, Seeders, Irrigation, Trailers, Spare Parts]}
  - {name: Lighting, goods: lamps and fittings, segments: [Street Lamps, Stage Lights, Controls, Beacons, Desk Lamps]}
  - {name: Packaging, goods: containers and wrapping, segments: [Cartons, Bottles, Films, Labels, Closures]}
