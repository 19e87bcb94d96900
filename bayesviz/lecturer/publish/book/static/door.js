// Adds to the front page what only this browser knows: the exercises solved, and where the reader left off.

import { fragment } from "./place.js";
import { element } from "./python.js";
import settings from "./settings.js";
import { LEFT_OFF, recall } from "./store.js";

const { words } = settings;

function showSolved(card, untouched) {
  const { lesson } = card.dataset, names = JSON.parse(card.dataset.exercises), count = names.length;
  const solved = names.filter((name) => recall(`bayesviz ${lesson} ${name}`)?.status === "correct").length;
  const text = words.solved.replace("{solved}", solved).replace("{count}", count);
  const meter = element("progress", { max: count || 1, value: solved, ariaHidden: "true" });
  card.querySelector(".bv-solved")?.replaceChildren(...(solved ? [meter, text] : [untouched]));
  for (const stop of document.querySelectorAll(".bv-route a")) {
    if (stop.dataset.lesson === lesson) stop.classList.toggle("bv-done", count > 0 && solved === count);
  }
}

function showLeftOff(cards, link, label) {
  const { lesson, section, place } = recall(LEFT_OFF) ?? {};
  const card = cards.find(({ dataset }) => dataset.lesson === lesson);
  link.hidden = !card;
  if (!card) return;
  const title = card.querySelector("h3 a").cloneNode(true);
  const heading = card.querySelector("template").content.children[section - 1]?.cloneNode(true);
  link.href = `${lesson}.html${fragment({ place, section })}`;
  link.replaceChildren(label, element("strong", {}, ...title.childNodes), heading ?? "");
  window.MathJax?.startup?.promise.then(() => MathJax.typesetPromise([link]));
}

export function startDoor(door) {
  const cards = [...door.querySelectorAll(".bv-card")], link = door.querySelector(".bv-resume");
  const untouched = cards.map((card) => card.querySelector(".bv-solved")?.textContent), label = link.firstChild;
  function show() {
    cards.forEach((card, index) => showSolved(card, untouched[index]));
    showLeftOff(cards, link, label);
  }
  show();
  // The reader may come back to this page, or work in another tab.
  for (const type of ["pageshow", "storage"]) addEventListener(type, show);
}
