// The grid of questions by systems. What it shows follows from the address alone.

const ROWS_A_PAGE = 50;
const ANCHOR = "every-answer";
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const OPENING = ["open", "in", "of", "repeat"];

const explorer = document.querySelector(".explorer");
const control = (name) => explorer.querySelector(`[name=${name}]`);
const controls = [...explorer.querySelectorAll(".filters [name]")];

function describe(cell) {
  const read = cell.found === null ? "" : cell.found ? ", read a gold page" : ", read no gold page";
  return STATES[cell.state].name + read + (cell.review ? `, reviewed as ${cell.review.decision}` : "");
}

function signs(cell) {
  return [STATES[cell.state].sign, make("small", {}, cell.found && "★", cell.review && "R", cell.keys.some(ownMark) && "✎")];
}

function row(systems, question, columns, open) {
  const cells = columns.map((column) => {
    const cell = question.cells[column];
    const label = `${systems[column]}: ${describe(cell)}`;
    const attributes = { type: "button", class: cell.state, tabindex: -1, title: label, "aria-label": label };
    const button = Object.assign(make("button", attributes, signs(cell)), { cell });
    button.onclick = () => open(question, systems[column]);
    return make("td", {}, button);
  });
  const name = make("small", {}, `${question.corpus} · ${question.id}${question.repeat ? ` · repeat ${question.repeat}` : ""}`);
  const about = [question.documents.join("; "), question.labels.kind].filter(Boolean).join(" · ");
  return make("tr", {}, make("th", { scope: "row" }, name, make("span", {}, question.text), make("i", {}, about)), cells);
}

function makeKeyboardUsable(table) {
  const body = table.tBodies[0];
  body.addEventListener("focusin", ({ target }) => {
    body.querySelector("[tabindex='0']").tabIndex = -1;
    target.tabIndex = 0;
  });
  body.addEventListener("keydown", (event) => {
    if (!MOVES[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [down, right] = MOVES[event.key];
    const cell = event.target.closest("td");
    const next = body.rows[cell.parentNode.sectionRowIndex + down]?.cells[cell.cellIndex + right]?.querySelector("button");
    // The header and the first column stay in place, and a cell under either would count as in view.
    table.parentNode.style.scrollPadding = `${table.tHead.offsetHeight + 4}px 0 0 ${cell.parentNode.cells[0].offsetWidth}px`;
    next?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
}

function start(index) {
  const { systems, corpora, questions } = index;
  const table = explorer.querySelector("table");
  let drawn = null;

  // Typing and switching between systems replace the last address, so that Back takes one step and not one a letter.
  function go(changes, replace = false) {
    const { filters } = address();
    for (const [name, value] of Object.entries(changes)) value ? filters.set(name, value) : filters.delete(name);
    history[replace ? "replaceState" : "pushState"]({ ours: true }, "", `#${ANCHOR}?${filters}`);
    return follow();
  }

  function draw(filters, rowsAPage = ROWS_A_PAGE) {
    for (const each of controls) if (each.value !== (filters.get(each.name) ?? "")) each.value = filters.get(each.name) ?? "";
    const named = (...names) => names.map((name) => systems.indexOf(filters.get(name))).filter((column) => column >= 0);
    const chosen = named("system").length ? named("system") : named("right", "wrong");
    const columns = chosen.length ? [...new Set([...chosen, ...named(...SYSTEM_FILTERS)])] : [...systems.keys()];
    for (const each of explorer.querySelectorAll("[name$=_of]")) each.options[0].text = `of ${usualSystem(filters) ?? "any one system"}`;
    const found = matching(index, filters);
    const pages = Math.max(1, Math.ceil(found.length / rowsAPage));
    const page = Math.min(pages, Math.max(1, parseInt(filters.get("page")) || 1));
    const first = (page - 1) * rowsAPage;
    const shown = found.slice(first, first + rowsAPage);
    const heads = columns.map((column) => make("th", { scope: "col" }, make("span", {}, systems[column])));
    const open = (question, system) => go({ open: question.id, in: question.corpus, of: system, repeat: question.repeat });
    table.tHead.replaceChildren(make("tr", {}, make("th", { scope: "col" }, "Question"), heads));
    table.tBodies[0].replaceChildren(...shown.map((question) => row(systems, question, columns, open)));
    table.querySelector("button")?.setAttribute("tabindex", 0);
    table.parentNode.scrollTop = 0;
    const narrowed = Object.keys(NARROWINGS).filter((name) => filters.has(name));
    const words = narrowed.map((name) => NARROWINGS[name](filters.getAll(name), filters));
    explorer.querySelector(".narrowed").textContent = words.length ? `Also: ${words.join("; ")}.` : "";
    explorer.querySelector("[role=status]").textContent = found.length
      ? `Questions ${count(first + 1)} to ${count(first + shown.length)} of ${count(found.length)}`
      : "No question matches.";
    for (const [name, to] of [["previous", page - 1], ["next", page + 1]]) {
      control(name).disabled = to < 1 || to > pages;
      control(name).onclick = () => go({ page: to });
    }
  }

  async function follow() {
    const [asked, { filters }] = [location.hash, address()];
    const question = questions.find(
      (each) => each.id === filters.get("open") && each.corpus === filters.get("in") && (each.repeat ?? 1) === Number(filters.get("repeat") ?? 1),
    );
    const column = systems.indexOf(filters.get("of"));
    explorer.querySelector("[role=alert]").textContent = unknownNames(index, filters);
    for (const name of OPENING) filters.delete(name);
    if (drawn !== `${filters}`) draw(filters); // or the focus would be lost when an answer closes
    drawn = `${filters}`;
    if (!question || column < 0) return dialog.close();
    const answers = await unpack(question.packed);
    if (asked === location.hash) showAnswer(index, question, column, answers[column], (of) => go({ of }, true));
  }

  function arrive(isClicked = false) {
    const { anchor } = address();
    const target = [...document.querySelectorAll("[id]")].find((each) => [each.id, encodeURI(each.id)].includes(anchor));
    if (target && (isClicked || !history.state?.ours)) reveal(anchor === ANCHOR ? explorer : target);
    return follow();
  }

  // A link within the page keeps the grid's filters unless it has its own, and works when the address is its own already.
  function followLink(event) {
    const link = event.target.closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const hash = link.hash.includes("?") || !drawn ? link.hash : `${link.hash}?${drawn}`;
    if (hash === location.hash) arrive(true);
    else location.hash = hash;
  }

  document.querySelectorAll("script.answers").forEach((packed, number) => {
    const question = Object.assign(questions[number], { packed });
    question.searched = [question.id, question.text, question.gold, question.labels.kind, ...question.documents].join(" ").toLowerCase();
  });
  index.candidates = [...systems.keys()].filter((column) => !index.controls.includes(systems[column]));
  for (const name of corpora) control("corpus").add(new Option(name, name));
  for (const name of systems) for (const each of SYSTEM_FILTERS) control(each).add(new Option(each.endsWith("_of") ? `of ${name}` : name, name));
  for (const [diagnosis, { name }] of Object.entries(index.diagnoses)) control("diagnosis").add(new Option(name, diagnosis));
  const key = explorer.querySelector(".key");
  for (const [state, { sign, name }] of Object.entries(STATES)) {
    control("verdict").add(new Option(name, state));
    key.append(make("span", {}, make("b", { class: `verdict ${state}` }, sign), ` ${name}`));
  }
  key.append(make("span", {}, "★ read a gold page"), make("span", {}, "R reviewed"), make("span", {}, "✎ marked by you"));
  explorer.querySelector(".filters").oninput = ({ target }) =>
    go({ [target.name]: target.value, page: "" }, target.name === "text" && address().filters.has("text"));
  control("clear").onclick = () => go(Object.fromEntries([...address().filters.keys()].map((name) => [name, ""])));
  dialog.querySelector(".close").onclick = () => dialog.close();
  dialog.onclose = () => !dialog.open && address().filters.has("open") && go({ open: "", in: "", of: "", repeat: "" }, true);
  makeKeyboardUsable(table);
  addEventListener("hashchange", () => arrive());
  addEventListener("click", followLink);
  addEventListener("beforeprint", () => draw(new URLSearchParams(drawn), questions.length || 1));
  addEventListener("afterprint", () => draw(new URLSearchParams(drawn)));
  addEventListener("marked", () => {
    for (const button of table.querySelectorAll("button")) button.replaceChildren(...signs(button.cell));
  });
  startMarks(index);
  history.replaceState(null, "");
  return arrive();
}

unpack(document.querySelector("script.index"))
  .then(start)
  .catch((error) => {
    explorer.querySelector("[role=status]").textContent = `This browser could not draw the grid: ${error}`;
  });
