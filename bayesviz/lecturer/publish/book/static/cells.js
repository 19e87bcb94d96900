// Lets the reader edit and run a lesson's cells, and answer its exercises. Their work stays in this browser.

import { offerAnother } from "./another.js";
import { Cell } from "./cell.js";
import { places } from "./figures.js";
import { tieHandle } from "./handle.js";
import { element } from "./python.js";
import settings from "./settings.js";
import { isRefused, keysFrom, read, watch } from "./store.js";

const { words } = settings;

// An edit is kept under its cell's code, so a change to the lesson can leave it without a cell.
function strayEdits(lesson, cells) {
  const records = keysFrom(`bayesviz ${lesson} `).filter((key) => !cells.some((cell) => cell.key === key)).map(read);
  const edits = records.flatMap(({ code, typed, codeEarlier = [], typedEarlier = [] }) => {
    const works = [code, typed, ...[...codeEarlier, ...typedEarlier].map(({ work }) => work)];
    return works.map((work) => work?.texts?.join("\n") ?? work);
  });
  const shown = edits.filter(Boolean).map((code) => element("pre", { tabIndex: 0 }, code));
  if (!shown.length) return [];
  return [element("details", { className: "bv-stray" }, element("summary", {}, words.stray), ...shown)];
}

function startExercise(cell) {
  const figure = document.querySelector(`[data-figure-of="${cell.exercise}"] .bv-figure[data-controls]`);
  if (figure) tieHandle(places.get(figure.id), cell);
  if ("varies" in cell.node.dataset) offerAnother(cell);
}

export function startCells(lesson, bar) {
  const progress = element("span");
  const warning = element("p", { className: "bv-caveat bv-unstored" }, words.not_stored);
  function count(changed) {
    const exercises = cells.filter((cell) => cell.exercise);
    const solved = exercises.filter((cell) => cell.isSolved).length;
    const text = words.progress.replace("{solved}", solved).replace("{count}", exercises.length);
    progress.textContent = exercises.length ? text : "";
    if (!isRefused()) warning.remove();
    else if (changed && warning.parentNode !== changed.node) changed.node.append(warning);
  }
  const cells = [...document.querySelectorAll(".bv-runnable")].map((node) => new Cell(node, lesson, count));
  cells.filter((cell) => cell.exercise).forEach(startExercise);
  count();
  bar.append(progress, ...strayEdits(lesson, cells));
  watch(() => {
    for (const cell of cells) cell.restore();
    count();
  });
}
