# What the linked notes say. [a|b] is a choice of wording. Nothing here may contradict a report, or answer an
# unanswerable question. For each kind of subject:
#   things   a colour and a thing make a note's clue. Each is [the note's word, another that a question may use].
#   facts    {value} is a number from `range`, or else a town. A `code` is the subject's key in the tables.
#   owner    names a company and a year, and so leads to an annual report.
#   links    one to one, so a link has a single answer in either direction. `decoy` names a near miss.
#   asides   sentences that no question needs.
colours: [red, blue, green, yellow, black, white, purple, grey, brown, pink, silver]
kinds:
  person:
    opening: "{title} [works across the companies of|is on the shared staff of|has long been employed in] the {group}."
    clue: "[Outside work, {title} collects {clue}|Visitors are shown photographs of a collection of {clue}|Weekends
      go to a growing collection of {clue}]."
    things: [[sofas, couches], [bicycles, pedal cycles], [umbrellas, brollies], [violins, fiddles],
      [spectacles, eyeglasses], [rugs, small carpets], [clocks, timepieces], [neckties, ties], [pebbles, beach stones],
      [puppets, marionettes], [suitcases, travel cases]]
    facts:
      birthplace: {says: "[{title} was born in {value}|A native of {value}, {title} still visits often]."}
      extension: {range: [200, 989], says: "[Calls go to extension|The desk telephone is on extension] {value}."}
    links:
      base:
        to: site
        says: "[These days {title} is based at {other}|The current place of work is {other}|Post should now go to the
          office at {other}]."
        decoy: "[An earlier posting, now over, was at {other}|A move to {other} was discussed and dropped]."
      mentor:
        to: person
        says: "[{other} is the present mentor of {title}|For guidance {title} now turns to a mentor, {other}]."
        decoy: "[{other} used to be the mentor|A former mentor, {other}, still writes now and then]."
    asides:
      - Colleagues [value a habit of answering by return|speak of a patient manner with new starters].
      - Meetings are best booked [before lunch|late in the week|a fortnight ahead], since the diary fills quickly.
      - A course in [first aid|bookkeeping|technical drawing] was completed at evening classes.
      - Written briefs are preferred to [slides|long calls], and should fit on one sheet.
  site:
    opening: "{title} is one of the [smaller|lesser-known|outlying] premises used by the {group}."
    clue: "[Drivers know the place by its {clue}|Look for the {clue} when arriving|A {clue} is the local landmark]."
    things: [[weathervane, wind vane], [chimney, smokestack], [footbridge, pedestrian bridge], [flagpole, flagstaff],
      [gatehouse, entrance lodge], [dome, cupola], [fence, paling], [staircase, flight of steps], [belfry, bell tower],
      [awning, canopy], [dovecote, pigeon house]]
    owner: "[{company} took over the lease in {year}|The lease passed to {company} in {year}]."
    facts:
      code: {prefix: ST, says: "[Its premises code is|Inspection records list it as] {value}."}
      town: {says: "[It stands on the edge of|The buildings are a short walk from the centre of] {value}."}
      area: {range: [1100, 3900], says: "[The floor covers|Under its roofs are] {value} square metres."}
    links:
      maintainer:
        to: supplier
        says: "[The buildings are now maintained by {other}|{other} holds the current maintenance contract]."
        decoy: "[{other} did the maintenance until its contract ran out|{other} bid for the maintenance and lost]."
      inspector:
        to: person
        says: "[Its safety inspector is now {other}|{other} currently calls as safety inspector]."
        decoy: "[The previous safety inspector was {other}|{other} gave up the post of safety inspector here]."
    asides:
      - Visitors must [sign in at the office|wear stout shoes] and keep to the marked paths.
      - Parking is [scarce on market days|easy except at the change of shift].
      - The canteen [closes early on Fridays|is known for its soup|is shared with the neighbours].
  project:
    opening: "{title} is [an improvement effort|a piece of development work|a design study] within the {group}."
    clue: "[The team chose a {clue} as its emblem|Its papers carry the emblem of a {clue}|Its badge shows a {clue}]."
    things: [[hare, jackrabbit], [serpent, snake], [ladybird, ladybug], [tortoise, land turtle], [cockerel, rooster],
      [donkey, burro], [hound, hunting dog], [stag, male deer], [orca, killer whale], [pig, hog], [puma, cougar]]
    owner: "[{company} approved it in {year}|Approval came from {company} in {year}]."
    facts:
      budget: {range: [41000, 480000], says: "[The budget is|Spending is capped at|It has been allotted] ${value}."}
    links:
      leader:
        to: person
        says: "[It is now led by {other}|{other} is in charge at present|The team currently answers to {other}]."
        decoy: "[{other} led it at first, then stepped aside|{other} was offered the lead and declined]."
      subject:
        to: product
        says: "[The aim is to redesign the {other}|All effort now goes into a redesign of the {other}]."
        decoy: "[A redesign of the {other} was struck from the plan|The {other} was considered, but left alone]."
    asides:
      - Progress is reviewed [monthly|every six weeks], and the minutes go to all who took part.
      - Early trials were [encouraging|inconclusive], though the samples were too few to settle anything.
      - The chief worry is [a shortage of test benches|that drawings will arrive late].
      - A closing paper will set out what should be done differently another time.
  product:
    opening: "The {title} is a [steady seller|niche line|modest but dependable line] in the range of the {group}."
    clue: "[Each one is packed in a {clue}|Buyers receive it in a {clue}|It comes in a {clue}, which many keep]."
    things: [[rucksack, backpack], [barrel, cask], [tin, metal can], [pail, bucket], [hamper, wicker basket],
      [carton, cardboard box], [pouch, small bag], [trunk, chest], [tube, cylinder], [net, mesh wrap], [jar, glass pot]]
    owner: "[{company} added it to its catalogue in {year}|It entered the catalogue of {company} in {year}]."
    facts:
      code: {prefix: PR, says: "[The price list has it under|Orders should quote the item code] {value}."}
      weight: {range: [310, 9800], says: "[One unit weighs|On the scales a unit comes to] {value} grams."}
    links:
      plant:
        to: site
        says: "[It is now assembled at {other}|{other} handles all assembly today]."
        decoy: "[It used to be assembled at {other}|Assembly at {other} has ended]."
      source:
        to: supplier
        says: "[Its parts now come from {other}|{other} is the sole current source of parts]."
        decoy: "[{other} no longer provides the parts|Sample parts from {other} were turned down]."
    asides:
      - Demand [peaks in spring|is even through the year], and stock is planned to match.
      - The leaflet was rewritten after buyers found it [too long|hard to follow].
      - Dealers [like its plain design|would welcome a wider choice of sizes], according to the sales staff.
  supplier:
    opening: "{title} is [an independent|a family-run|a long-established] firm that trades with the {group}."
    clue: "[Its deliveries arrive by {clue}|The firm makes its rounds by {clue}|Goods are brought by {clue}]."
    things: [[lorry, truck], [barge, canal boat], [motorcycle, motorbike], [airship, dirigible], [tram, streetcar],
      [sledge, sleigh], [helicopter, chopper], [aeroplane, airplane], [tricycle, three-wheeler], [handcart, pushcart],
      [hovercraft, air-cushion craft]]
    facts:
      code: {prefix: AC, says: "[Its shipments are booked to account|In the shipments table it appears as] {value}."}
      town: {says: "[Its head office is in|The firm is run from] {value}."}
      trading: {range: [21, 140], says: "[When first approved it had been trading for|It came to us after trading for]
        {value} years."}
    links:
      buyer:
        to: person
        says: "[Our dealings with it are now handled by {other}|{other} currently manages the account]."
        decoy: "[{other} managed the account before a reshuffle|The account is no longer with {other}]."
    asides:
      - Invoices are [usually accurate|sometimes late], and queries are settled by telephone.
      - The firm closes for [a week in midsummer|the turn of the year], so orders should be placed early.
      - Its last quality review [raised only small points|praised the paperwork].
      - Terms are looked at again each [spring|autumn] by both sides.
  incident:
    opening: "The {title} was a [minor|small|brief] upset, recorded in the internal log of the {group}."
    clue: "[It began with a misplaced {clue}|The cause was traced to a {clue} left in the wrong place|A stray {clue}
      set it off]."
    things: [[spanner, wrench], [torch, flashlight], [trolley, wheeled cart], [helmet, hard hat], [broom, sweeping brush],
      [rope, cord], [tarpaulin, waterproof sheet], [mallet, wooden hammer], [dustbin, trash can], [spade, shovel],
      [jumper, sweater]]
    facts:
      cost: {range: [1200, 19000], says: "[Putting things right cost|The final bill was] ${value}."}
    links:
      scene:
        to: site
        says: "[It happened at {other}|The scene was {other}|Staff at {other} saw it happen on their premises]."
        decoy: "[The first account wrongly placed it at {other}|{other} was warned, but was not affected]."
      investigator:
        to: person
        says: "[{other} carried out the investigation|The inquiry was conducted by {other}]."
        decoy: "[{other} was asked to investigate, but was away|{other} read the findings, but had no part in them]."
    asides:
      - Nobody was hurt, and customers [noticed nothing|were served as usual].
      - A [checklist|reminder] has since been pinned up where everyone passes it.
      - The matter was closed after [one meeting|a short review], with no blame attached to anyone.
      - Similar slips are [rare|now discussed at the weekly briefing].
