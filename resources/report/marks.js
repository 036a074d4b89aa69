// A reader's own marks on verdicts and scores. Each is a line of reviews.jsonl, which the browser keeps until it is saved.

const MARK = "trailbench.mark.";
const REVIEWER = "trailbench.reviewer";
const VERDICTS = ["correct", "incorrect", "refused"];

// What localStorage has, or would have had if the browser allowed it.
const kept = new Map();
let isKeptOnReload = true;
// The keys of the answers in this report. Other reports that are opened as files share the same storage.
const markableKeys = new Set();
let grades = {};

function loadMarks() {
  try {
    for (const [name, value] of Object.entries(localStorage)) if (name.startsWith("trailbench.")) kept.set(name, value);
  } catch {
    isKeptOnReload = false;
  }
}

function keep(name, value) {
  if (value === null) kept.delete(name);
  else kept.set(name, value);
  try {
    if (value === null) localStorage.removeItem(name);
    else localStorage.setItem(name, value);
  } catch {
    isKeptOnReload = false;
  }
}

const reviewer = () => kept.get(REVIEWER) ?? "";
const markName = (key) => `${MARK}${key}.${reviewer()}`;
const ownMark = (key) => JSON.parse(kept.get(markName(key)) ?? "null");

function everyMark() {
  const isOfThisReport = (name) => name.startsWith(MARK) && markableKeys.has(name.split(".")[2]);
  const marks = [...kept].filter(([name]) => isOfThisReport(name)).map(([, line]) => JSON.parse(line));
  return marks.sort((first, second) => first.at.localeCompare(second.at));
}

function saveMarks() {
  loadMarks(); // another tab may have added some
  const lines = everyMark().map((mark) => `${JSON.stringify(mark)}\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
  make("a", { href, download: `marks-${reviewer().replace(/[^\p{L}\p{N}]+/gu, "-")}.jsonl` }).click();
}

// Fills each place that offers to save the marks, and lets the grid show which cells have one.
function showMarks() {
  const total = everyMark().length;
  for (const place of document.querySelectorAll(".saving")) {
    const button = make("button", { type: "button" }, `Save ${count(total)} ${total === 1 ? "mark" : "marks"} as a file`);
    button.disabled = !total;
    button.onclick = saveMarks;
    const warning = !isKeptOnReload && make("b", {}, " This browser will not keep them: save them before you leave.");
    place.replaceChildren(...[button, warning].filter(Boolean));
  }
  dispatchEvent(new Event("marked"));
}

function choices(legend, name, options, chosen) {
  const labels = options.map((option) => {
    const radio = make("input", { type: "radio", name, value: option, required: "" });
    radio.checked = option === chosen;
    return make("label", {}, radio, ` ${option}`);
  });
  return make("fieldset", {}, make("legend", {}, legend), labels);
}

// A form for one mark: on the scores that `asked` names, or with none, on the verdict. A blind one starts empty.
function markForm({ key, subject: [question, gold, answer], id, asked }, isBlind, whenMarked) {
  const earlier = isBlind ? null : ownMark(key);
  const scorers = Object.keys(asked);
  const gradeOf = (scorer) => Object.keys(grades).find((grade) => grades[grade] === earlier?.scores[scorer]);
  const fields = scorers.length
    ? scorers.map((scorer, number) => choices(asked[scorer], `score${number}`, Object.keys(grades), gradeOf(scorer)))
    : [choices("The answer is", "verdict", VERDICTS, earlier?.decision)];
  const note = make("input", { name: "note", value: earlier?.note ?? "", autocomplete: "off" });
  const name = make("input", { name: "reviewer", value: reviewer(), required: "", pattern: ".*\\S.*" });
  const takeBack = make("button", { type: "button" }, "Take back");
  const said = make("output", {}, earlier && "Marked.");
  takeBack.hidden = !earlier;
  const form = make(
    "form",
    { class: "mark" },
    fields,
    make("label", {}, "Note ", note),
    make("label", {}, "Your name ", name),
    make("button", {}, isBlind ? "Mark, and go on" : "Mark"),
    takeBack,
    said,
  );

  function finish(line) {
    keep(markName(key), line);
    takeBack.hidden = !line;
    said.value = line ? "Marked." : "";
    showMarks();
    whenMarked?.();
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    const given = new FormData(form);
    keep(REVIEWER, name.value.trim());
    const scores = Object.fromEntries(scorers.map((scorer, number) => [scorer, grades[given.get(`score${number}`)]]));
    const decision = scorers.length ? "scored" : given.get("verdict");
    const drawn = isBlind || Boolean(ownMark(key)?.drawn); // a second look does not take an answer out of the sample
    const at = new Date().toISOString();
    finish(JSON.stringify({ version: 1, question, gold, answer, decision, note: note.value, id, drawn, scores, reviewer: reviewer(), at }));
  };
  takeBack.onclick = () => finish(null);
  return form;
}

function startMarks(index) {
  grades = index.grades;
  for (const question of index.questions) for (const cell of question.cells) for (const key of cell.keys) markableKeys.add(key);
  loadMarks();
  showMarks();
}
