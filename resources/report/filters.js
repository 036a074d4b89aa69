// Which questions the filters in an address let through.

const READINGS = {
  any: (cell) => cell.found,
  all: (cell) => cell.all,
  some: (cell) => cell.found && !cell.all,
  none: (cell) => cell.found === false,
  missed: (cell) => cell.all === false,
};
// The filters on one cell. `NAME_of` says whose cell it is.
const CELL_FILTERS = {
  verdict: (cell, wanted) => cell.state === wanted,
  diagnosis: (cell, wanted) => cell.diagnosis === wanted,
  read: (cell, wanted) => READINGS[wanted]?.(cell),
  answered: (cell) => VERDICTS.includes(cell.state),
};
const SYSTEM_FILTERS = ["system", "right", "wrong", "verdict_of", "diagnosis_of", "read_of"];
// Filters that only a link sets, and how each is put in words.
const NARROWINGS = {
  id: (all) => `question ${all.length > 3 ? `one of ${count(all.length)}` : all.join(", ")}`,
  document: (all) => `document ${all.length > 3 ? `one of ${count(all.length)}` : all.join(", ")}`,
  column: ([column], filters) => `${column}: ${filters.get("value")}`,
  graded: () => "has a gold answer",
  answered: () => "has a verdict",
};

// The system that a filter on one cell is about, unless it names its own. With none, any one system may meet them.
const usualSystem = (filters) => filters.get("system") ?? filters.get("wrong") ?? filters.get("right");

function agreement(question, candidates) {
  const graded = candidates.map((column) => question.cells[column]).filter((cell) => cell.state !== "skipped");
  if (!question.counted || !graded.length) return "ungraded";
  const right = graded.filter((cell) => isRight(cell.state)).length;
  return right === 0 ? "lost" : right === graded.length ? "won" : "split";
}

function cellsFit(question, systems, filters) {
  const ofAnyOne = [];
  for (const [name, fits] of Object.entries(CELL_FILTERS)) {
    if (!filters.get(name)) continue;
    const test = (cell) => cell && fits(cell, filters.get(name));
    const system = filters.get(`${name}_of`) ?? usualSystem(filters);
    if (system === null) ofAnyOne.push(test);
    else if (!test(question.cells[systems.indexOf(system)])) return false;
  }
  return question.cells.some((cell) => ofAnyOne.every((test) => test(cell)));
}

function matching({ systems, questions, candidates }, filters) {
  const { text = "", corpus, right, wrong, column, value, ...rest } = Object.fromEntries(filters);
  const words = text.toLowerCase().split(/\s+/);
  const ids = new Set(filters.getAll("id"));
  const documents = filters.getAll("document");
  const stateOf = (question, system) => question.cells[systems.indexOf(system)]?.state;
  return questions.filter(
    (question) =>
      (!corpus || question.corpus === corpus) &&
      (!ids.size || ids.has(question.id)) &&
      (!documents.length || documents.some((name) => question.documents.includes(name))) &&
      (!column || question.labels[column] === value) &&
      (!rest.graded || question.gold !== null) &&
      (!right || isRight(stateOf(question, right))) &&
      (!wrong || (question.counted && !["correct", "good", "skipped", undefined].includes(stateOf(question, wrong)))) &&
      (!rest.agreement || agreement(question, candidates) === rest.agreement) &&
      cellsFit(question, systems, filters) &&
      words.every((word) => question.searched.includes(word)),
  );
}

// Says what an address names that this report does not have, as when the link was made for another run.
function unknownNames({ systems, corpora, questions }, filters) {
  const named = (...names) => [...new Set(names.flatMap((name) => filters.getAll(name)))];
  const inCorpus = filters.get("in");
  const ids = new Set(questions.filter((each) => !inCorpus || each.corpus === inCorpus).map((each) => each.id));
  const unknown = [
    ...named("corpus", "in").filter((name) => !corpora.includes(name)).map((name) => `no corpus “${name}”`),
    ...named(...SYSTEM_FILTERS, "of").filter((name) => !systems.includes(name)).map((name) => `no system “${name}”`),
    ...named("id", "open").filter((name) => !ids.has(name)).map((name) => `no question “${name}”`),
  ];
  return unknown.length ? `This report has ${unknown.slice(0, 5).join(", and ")}. The link may be from another run.` : "";
}
