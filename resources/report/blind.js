// The blind review of a random sample. Nothing here knows an answer's system or its verdict.

const blindDialog = document.querySelector("dialog.blind");

// Shows the first case that has no blind mark yet. None can be skipped, or the sample would be no random one.
function showNextCase(cases) {
  const waiting = cases.filter((each) => !ownMark(each.key)?.drawn);
  const [next] = waiting;
  const title = next ? `Answer ${count(cases.length - waiting.length + 1)} of ${count(cases.length)}` : "The blind review is done";
  const parts = next
    ? [...next.shown.map((text) => make("pre", {}, text)), markForm(next, true, () => showNextCase(cases))]
    : [make("p", {}, cases.length ? "Save your marks, and give the file to whoever runs the study." : "No answer has a verdict or a score.")];
  blindDialog.querySelector("h2").textContent = title;
  blindDialog.querySelector(".case").replaceChildren(...parts, make("div", { class: "saving" }));
  showMarks();
  if (!blindDialog.open) blindDialog.showModal();
  blindDialog.querySelector(".case :is(input, button)").focus({ preventScroll: true });
  blindDialog.scrollTop = 0;
}

document.querySelector(".start-blind").onsubmit = async (event) => {
  event.preventDefault();
  const questions = event.target.elements.questions.valueAsNumber;
  const sample = await unpack(document.querySelector("script.sample"));
  showNextCase(sample.filter((each) => each.draw <= questions));
};
blindDialog.querySelector(".close").onclick = () => blindDialog.close();
