// What the whole page shares, and its address. Users' text enters the page as text nodes alone.
"use strict";

const STATES = {
  correct: { sign: "✓", name: "correct" },
  incorrect: { sign: "✗", name: "incorrect" },
  refused: { sign: "∅", name: "refused" },
  unjudged: { sign: "?", name: "unjudged" },
  error: { sign: "!", name: "error" },
  unfit: { sign: "↔", name: "does not fit" },
  skipped: { sign: "–", name: "no gold pages to give" },
  good: { sign: "✓", name: "right, by its scores" },
  lacking: { sign: "△", name: "incomplete or unsupported" },
  ungraded: { sign: "○", name: "no gold answer" },
};
const isRight = (state) => state === "correct" || state === "good";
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

// An address is #anchor?filters, so that it works in a file as it does on a server.
function address() {
  const [anchor, filters] = location.hash.slice(1).split(/\?(.*)/s);
  return { anchor, filters: new URLSearchParams(filters) };
}

function reveal(element) {
  element.closest("details")?.setAttribute("open", "");
  element.scrollIntoView();
  if (!element.matches("a")) element.tabIndex = -1;
  element.focus({ preventScroll: true }); // so that the next Tab goes on from here
}

let shut = [];
addEventListener("beforeprint", () => {
  shut = [...document.querySelectorAll("details:not([open])")];
  for (const each of shut) each.open = true;
});
addEventListener("afterprint", () => {
  for (const each of shut) each.open = false;
});
