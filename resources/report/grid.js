// The grid of questions by systems. Users' text enters the page as text nodes alone.
"use strict";

const ROWS_A_PAGE = 50;
const STATES = {
  correct: { sign: "✓", name: "correct" },
  incorrect: { sign: "✗", name: "incorrect" },
  refused: { sign: "∅", name: "refused" },
  unjudged: { sign: "?", name: "unjudged" },
  error: { sign: "!", name: "error" },
  skipped: { sign: "–", name: "no gold pages to give" },
  ungraded: { sign: "○", name: "no gold answer" },
};
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const explorer = document.querySelector(".explorer");
const dialog = document.querySelector("dialog");
const control = (name) => explorer.querySelector(`[name=${name}]`);
const count = (number) => number.toLocaleString("en");

function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter(Boolean));
  return element;
}

function unpack(element) {
  const bytes = Uint8Array.from(atob(element.textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function describe(cell) {
  const read = cell.found === null ? "" : cell.found ? ", read a gold page" : ", read no gold page";
  return STATES[cell.state].name + read + (cell.review ? `, reviewed as ${cell.review.decision}` : "");
}

function signs(cell) {
  return [STATES[cell.state].sign, make("small", {}, cell.found && "★", cell.review && "R")];
}

function agreement(question) {
  const graded = question.cells.filter((cell) => cell.state !== "skipped");
  if (question.gold === null || !graded.length) return "ungraded";
  const right = graded.filter((cell) => cell.state === "correct").length;
  return right === 0 ? "lost" : right === graded.length ? "won" : "split";
}

// One answer

function clipped([text, more]) {
  return text || more ? [text, more > 0 && make("i", { class: "note" }, ` … ${count(more)} more characters`)] : [];
}

function facts(entries) {
  const given = entries.filter(([, value]) => value && value.length);
  return make("dl", {}, given.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)]));
}

const among = (pages, [name, number]) => pages.some((page) => page[0] === name && page[1] === number);
const chip = ([name, number], kind, after = "") => make("span", { class: `page ${kind}` }, `${name}, p. ${number}${after}`);
const reviewed = (review) => review && `${review.decision}${review.note && `: ${review.note}`}`;

function stepItem([tool, argument, thought, observation, read, cut, gaveWay], gold) {
  const found = read.some((page) => among(gold, page));
  const seen = clipped(observation);
  return make(
    "li",
    { class: found ? "found" : "" },
    make("p", {}, make("b", {}, tool), " ", clipped(argument)),
    facts([
      ["Thought", clipped(thought)],
      ["Read", read.map((page) => (among(gold, page) ? chip(page, "gold", " ★ gold") : chip(page, "")))],
      ["Saw", seen.length && [make("pre", {}, seen)]],
      ["Cut", cut && "The tool found more than the model was shown."],
      ["Made room", gaveWay.length && `by removing what was seen in step ${gaveWay.join(", ")}`],
    ]),
  );
}

async function openAnswer(systems, question, column) {
  const answer = (await unpack(question.packed))[column];
  const cell = question.cells[column];
  const others = systems.map((system, other) => {
    const state = question.cells[other].state;
    const attributes = { type: "button", class: state, "aria-pressed": other === column };
    const button = make("button", attributes, `${STATES[state].sign} ${system}`);
    button.onclick = async () => {
      await openAnswer(systems, question, other);
      dialog.querySelector("[aria-pressed=true]").focus();
    };
    return button;
  });
  const gold = question.pages.map((page) =>
    among(answer.read, page) ? chip(page, "gold", " ★ read") : chip(page, "missed", ", not read"),
  );
  dialog.querySelector("h2").textContent = `${systems[column]} on ${question.id}`;
  dialog.querySelector(".answer").replaceChildren(
    make("div", { class: "others", role: "group", "aria-label": "Each system on this question" }, others),
    facts([
      ["Question", question.text],
      ["Gold answer", question.gold ?? "There is none."],
      ["Labelled by", question.modelLabelled && "a model"],
      ["Question's review", reviewed(question.review)],
      ["Gold pages", gold],
      ["Answer", clipped(answer.answer)],
      ["Failure", answer.status !== "ok" && [`${answer.status} `, ...clipped(answer.error)]],
      ["Verdict", [make("b", { class: `verdict ${cell.state}` }, `${STATES[cell.state].sign} ${STATES[cell.state].name}`)]],
      ["Decided by", answer.by],
      ["Why", clipped(answer.reason)],
      ["Review", reviewed(cell.review)],
      ["Cited", answer.cited.map(([name, page]) => `${name}, page ${page}`).join("; ")],
      ["Tokens", answer.tokens === null ? "not known" : count(answer.tokens)],
      ["Steps", answer.outOfSteps && "They ran out, and the agent was made to answer."],
    ]),
    make("h3", {}, "Trace"),
    answer.steps.length
      ? make("ol", {}, answer.steps.map((step) => stepItem(step, question.pages)))
      : make("p", {}, "No step was taken."),
  );
  if (!dialog.open) {
    dialog.showModal();
    dialog.scrollTop = 0;
  }
}

// The grid

function matching(questions, columns) {
  const [text, corpus, verdict, agreed] = ["text", "corpus", "verdict", "agreement"].map((name) => control(name).value);
  const words = text.toLowerCase().split(/\s+/);
  return questions.filter(
    (question) =>
      (!corpus || question.corpus === corpus) &&
      (!agreed || agreement(question) === agreed) &&
      (!verdict || columns.some((column) => question.cells[column].state === verdict)) &&
      words.every((word) => question.searched.includes(word)),
  );
}

function row(systems, question, columns) {
  const cells = columns.map((column) => {
    const cell = question.cells[column];
    const label = `${systems[column]}: ${describe(cell)}`;
    const attributes = { type: "button", class: cell.state, tabindex: -1, title: label, "aria-label": label };
    const button = make("button", attributes, signs(cell));
    button.onclick = () => openAnswer(systems, question, column);
    return make("td", {}, button);
  });
  const name = make("small", {}, `${question.corpus} · ${question.id}`);
  return make("tr", {}, make("th", { scope: "row" }, name, make("span", {}, question.text)), cells);
}

function makeKeyboardUsable(body) {
  body.addEventListener("focusin", ({ target }) => {
    body.querySelector("[tabindex='0']").tabIndex = -1;
    target.tabIndex = 0;
  });
  body.addEventListener("keydown", (event) => {
    if (!MOVES[event.key]) return;
    event.preventDefault();
    const [down, right] = MOVES[event.key];
    const cell = event.target.closest("td");
    body.rows[cell.parentNode.sectionRowIndex + down]?.cells[cell.cellIndex + right]?.querySelector("button")?.focus();
  });
}

function start({ systems, corpora, questions }) {
  const table = explorer.querySelector("table");
  const packed = document.querySelectorAll("script.answers");
  let first = 0;

  function draw(from) {
    first = from;
    const system = control("system").value;
    const columns = system ? [systems.indexOf(system)] : [...systems.keys()];
    const found = matching(questions, columns);
    const shown = found.slice(first, first + ROWS_A_PAGE);
    const heads = columns.map((column) => make("th", { scope: "col" }, make("span", {}, systems[column])));
    table.tHead.replaceChildren(make("tr", {}, make("th", { scope: "col" }, "Question"), heads));
    table.tBodies[0].replaceChildren(...shown.map((question) => row(systems, question, columns)));
    table.querySelector("button")?.setAttribute("tabindex", 0);
    table.parentNode.scrollTop = 0;
    explorer.querySelector("[role=status]").textContent = found.length
      ? `Questions ${count(first + 1)} to ${count(first + shown.length)} of ${count(found.length)}`
      : "No question matches.";
    control("previous").disabled = first === 0;
    control("next").disabled = first + ROWS_A_PAGE >= found.length;
  }

  questions.forEach((question, number) => {
    question.packed = packed[number];
    question.searched = [question.id, question.text, question.gold].join(" ").toLowerCase();
  });
  for (const name of corpora) control("corpus").add(new Option(name, name));
  for (const name of systems) control("system").add(new Option(name, name));
  const key = explorer.querySelector(".key");
  for (const [state, { sign, name }] of Object.entries(STATES)) {
    control("verdict").add(new Option(name, state));
    key.append(make("span", {}, make("b", { class: `verdict ${state}` }, sign), ` ${name}`));
  }
  key.append(make("span", {}, "★ read a gold page"), make("span", {}, "R reviewed"));
  explorer.querySelector(".filters").oninput = () => draw(0);
  control("previous").onclick = () => draw(first - ROWS_A_PAGE);
  control("next").onclick = () => draw(first + ROWS_A_PAGE);
  dialog.querySelector(".close").onclick = () => dialog.close();
  makeKeyboardUsable(table.tBodies[0]);
  draw(0);
}

unpack(document.querySelector("script.index"))
  .then(start)
  .catch((error) => {
    explorer.querySelector("[role=status]").textContent = `This browser could not draw the grid: ${error}`;
  });
