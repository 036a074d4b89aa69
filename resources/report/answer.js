// One answer, with its trace.

const dialog = document.querySelector("dialog.opened");

function clipped([text, more]) {
  return text || more ? [text, more > 0 && make("i", { class: "note" }, ` … ${count(more)} more characters`)] : [];
}

function facts(entries) {
  const given = entries.filter(([, value]) => value && value.length);
  return make("dl", {}, given.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)]));
}

const among = (pages, [name, number], whole) =>
  pages.some((page) => page[0] === name && (page[1] === number || whole.includes(name)));
const chip = ([name, number], kind, after = "") => make("span", { class: `page ${kind}` }, `${name}, p. ${number}${after}`);
const reviewed = (review) => review && `${review.decision}${review.note && `: ${review.note}`}${review.reviewer && ` (${review.reviewer})`}`;

function excerpt([text, before, after, gold, cited, mark]) {
  const gap = (size) => size > 0 && make("i", { class: "note" }, ` … ${count(size)} more characters\n`);
  const letters = [...text]; // Python counts characters, and not UTF-16's units
  const piece = (...range) => letters.slice(...range).join("");
  const words = mark ? [piece(0, mark[0]), make("mark", {}, piece(...mark)), piece(mark[1])] : [text];
  const role = [gold && "gold", cited && "cited"].filter(Boolean).join(" ");
  return make("span", { class: role }, gap(before), words, gap(after));
}

function stepItem([tool, argument, thought, observation, read, cut, gaveWay, forager], question) {
  const isGold = (page) => among(question.pages, page, question.whole);
  const found = read.some(isGold);
  const seen = observation.map(excerpt);
  return make(
    "li",
    { class: found ? "found" : "" },
    make("p", {}, forager > 0 && `Forager ${forager}: `, make("b", {}, tool), " ", clipped(argument)),
    facts([
      ["Thought", clipped(thought)],
      ["Read", read.map((page) => (isGold(page) ? chip(page, "gold", " ★ gold") : chip(page, "")))],
      ["Saw", seen.length && [make("pre", {}, seen)]],
      ["Cut", cut && "The tool found more than the model was shown."],
      ["Made room", gaveWay.length && `by removing what was seen in step ${gaveWay.join(", ")}`],
    ]),
  );
}

function scoreFact({ scorer, value, by, reason }) {
  const shown = value === null ? "not known" : value.toFixed(2);
  return [scorer, [make("b", {}, shown), ` (${by}) `, ...clipped(reason)]];
}

function withUnsupportedMarked([text, more], spans) {
  const letters = [...text];
  const pieces = [];
  let done = 0;
  for (const [start, end] of spans.filter(([first]) => first < letters.length)) {
    const claim = letters.slice(Math.max(start, done), end).join("");
    pieces.push(letters.slice(done, start).join(""), make("mark", { class: "unsupported", title: "Not supported" }, claim));
    done = Math.max(done, end);
  }
  return [...pieces, ...clipped([letters.slice(done).join(""), more])];
}

function picture({ page: [name, number], file, gold, cited, box }) {
  const role = [gold && "gold", cited && "cited"].filter(Boolean).join(" and ");
  const image = make("img", { src: file, alt: `${name}, page ${number}` });
  const frame = make("a", { href: file, target: "_blank" }, image);
  image.onerror = () => frame.replaceWith(make("p", { class: "note" }, `Its picture is ${file}, which is not beside this file.`));
  if (box) {
    const [left, top, right, bottom] = box.map((thousandths) => thousandths / 10);
    const marker = make("span", { class: "passage" });
    Object.assign(marker.style, { left: `${left}%`, top: `${top}%`, width: `${right - left}%`, height: `${bottom - top}%` });
    frame.append(marker);
  }
  return make("figure", {}, frame, make("figcaption", {}, `${name}, page ${number}: ${role}`));
}

function traceParts(answer, question) {
  if (answer.own) return [make("p", {}, "The system is your own, so its steps are not known.")];
  if (!answer.steps.length) return [make("p", {}, "No step was taken.")];
  return [
    make("p", { class: "note" }, "A gold page has a solid bar and a cited one a dotted bar. In each, the line most like the question and its gold answer is marked."),
    make("ol", {}, answer.steps.map((step) => stepItem(step, question))),
  ];
}

const section = (title, parts) => (parts.length ? [make("h3", {}, title), ...parts] : []);

function showAnswer({ systems, diagnoses }, question, column, answer, choose) {
  const cell = question.cells[column];
  const others = systems.map((system, other) => {
    const state = question.cells[other].state;
    const attributes = { type: "button", class: state, "aria-pressed": other === column };
    const button = make("button", attributes, `${STATES[state].sign} ${system}`);
    button.onclick = () => choose(system);
    return button;
  });
  const gold = question.pages.map((page) => {
    if (cell.found === null) return chip(page, ""); // it is not known what the system read
    return among(answer.read, page, question.whole) ? chip(page, "gold", " ★ read") : chip(page, "missed", ", not read");
  });
  const forms = answer.markable.map((each) => markForm(each, false));
  const diagnosis = diagnoses[cell.diagnosis];
  dialog.querySelector("h2").textContent = `${systems[column]} on ${question.id}`;
  dialog.querySelector(".answer").replaceChildren(
    make("div", { class: "others", role: "group", "aria-label": "Each system on this question" }, others),
    facts([
      ["Conversation", question.history.join("\n")],
      ["Question", question.text],
      ["Document", question.documents.join("; ")],
      ["Kind", question.labels.kind],
      ["Gold answer", question.gold ?? "There is none."],
      ["Labelled by", question.modelLabelled && "a model"],
      ["Question's review", reviewed(question.review)],
      ["Gold pages", gold],
      ["Answer", withUnsupportedMarked(answer.answer, answer.unsupported)],
      ["Failure", answer.status !== "ok" && [`${answer.status} `, ...clipped(answer.error)]],
      ["Verdict", [make("b", { class: `verdict ${cell.state}` }, `${STATES[cell.state].sign} ${STATES[cell.state].name}`)]],
      ["Why not right", diagnosis && [make("b", {}, diagnosis.name), `: ${diagnosis.meaning}`]],
      ["Decided by", question.gold !== null && answer.by],
      ["Why", question.gold !== null && clipped(answer.reason)],
      ...answer.scores.map(scoreFact),
      ["Review", reviewed(cell.review)],
      ["Cited", answer.cited.map(([name, page]) => `${name}, page ${page}`).join("; ")],
      ["Its sources", answer.documents.join("; ")],
      ["Its passages", answer.passages?.map((passage) => make("pre", {}, clipped(passage)))],
      ["Tokens", answer.tokens === null ? "not known" : count(answer.tokens)],
      ["Steps", answer.outOfSteps && "They ran out, and the agent was made to answer."],
    ]),
    ...section("Your mark", forms.length ? [...forms, make("div", { class: "saving" })] : []),
    ...section("Pages", answer.pictures.length ? [make("div", { class: "pictures" }, answer.pictures.map(picture))] : []),
    ...section("Trace", traceParts(answer, question)),
  );
  showMarks();
  if (dialog.open) dialog.querySelector("[aria-pressed=true]").focus();
  else dialog.showModal();
  dialog.scrollTop = 0;
  for (const seen of dialog.querySelectorAll("pre")) {
    const first = seen.querySelector(".gold mark") ?? seen.querySelector("mark, .gold, .cited");
    if (first) seen.scrollTop = first.offsetTop - seen.clientHeight / 3;
  }
}
