// Shows an exercise with new numbers: its question, figure, answer, verdict and folded solution.

import { Cell, python } from "./cell.js";
import { Place } from "./figures.js";
import { tieHandle } from "./handle.js";
import { element, filled, lessonData, typeset } from "./python.js";
import settings from "./settings.js";
import { isRefused, read, watch } from "./store.js";
import { NEEDED, latestNumbers, noteDrawn, noteTry, standing, usedSeeds, variantKey } from "./tries.js";

const { words } = settings;
let figureCount = 0;

// Each is as practice.py lists it.
export const varyingExercises = () => lessonData("practice", "exercises");

export const linkToSection = ({ link, heading }) => element("a", { href: link, innerHTML: heading });

// A seed gives what it gave before, unless the lesson has changed meanwhile.
async function drawn(exercise, seed) {
  const { checks } = await lessonData(exercise.lesson, "cells");
  const earlier = seed && (await python.ask("variant", checks, exercise.name, seed));
  if (earlier && earlier.numbers === read(variantKey(exercise, seed)).numbers) return earlier;
  const variant = await python.ask("another", checks, exercise.name, latestNumbers(exercise), usedSeeds(exercise));
  noteDrawn(exercise, variant);
  return variant;
}

// As pages.py writes a lesson's.
function cellNode({ name, cell, start, call }, { seed, form }) {
  const code = element("div", { className: "highlight-python" }, element("pre", {}, start));
  const parts = [element("div", { className: "bv-source" }, code), element("div", { className: "bv-outputs" })];
  const node = element("div", { className: "bv-cell bv-exercise" }, ...parts);
  Object.assign(node.dataset, { exercise: name, varies: "", seed, cell, call, form: JSON.stringify(form) });
  return node;
}

export class VariantView {
  body = element("div", { className: "bv-variant", hidden: true });
  notice = element("p", { className: "bv-notice", role: "status" });
  node = element("div", {}, this.body, this.notice);

  // `heading` is the tag of its title. With `namesLesson`, it says where the exercise is from.
  constructor({ heading, namesLesson, onChange }) {
    Object.assign(this, { heading, namesLesson, onChange });
    watch(() => this.cell && (this.cell.restore(), this.drawOutcome()));
  }

  // Gives the seed, or nothing if it failed or was overtaken. What is on show stays until then.
  async show(exercise, { seed, takesFocus } = {}) {
    const request = (this.request = {}), focused = document.activeElement;
    this.notice.textContent = words.drawing;
    const variant = await drawn(exercise, seed).catch((error) => console.warn(error));
    if (this.request !== request) return;
    this.request = null;
    this.notice.textContent = variant ? "" : words.not_drawn;
    if (!variant) return;
    const hasMovedOn = document.activeElement !== focused && !this.body.contains(document.activeElement);
    this.build(exercise, variant);
    if (takesFocus && !hasMovedOn) this.focus();
    return variant.seed;
  }

  clear() {
    this.cell?.typed?.keypad?.close();
    window.MathJax?.typesetClear?.([this.body]);
    this.request = this.cell = this.outcomeShown = null;
    this.notice.textContent = "";
    this.body.replaceChildren();
    this.body.hidden = true;
  }

  build(exercise, variant) {
    this.clear();
    this.exercise = exercise;
    this.title = element(this.heading, { tabIndex: -1 }, filled(words.variant_title, exercise));
    const from = this.namesLesson ? [element("p", { className: "bv-from", innerHTML: exercise.title })] : [];
    const question = element("div", { className: "bv-question", innerHTML: variant.question });
    const figure = element("div", { innerHTML: variant.figure ?? `<div class="bv-figure">${variant.live.still}</div>` });
    const node = cellNode(exercise, variant);
    const solution = element("details", { className: "bv-solution", innerHTML: variant.solution });
    solution.prepend(element("summary", {}, words.solution));
    this.outcome = element("p", { className: "bv-outcome", role: "status" });
    this.warning = element("p", { className: "bv-caveat", hidden: true }, words.not_stored);
    this.body.append(this.title, ...from, question, figure, node, this.outcome, this.warning, solution);
    this.body.hidden = false;

    const onChange = () => (this.drawOutcome(), this.onChange?.());
    const cell = (this.cell = new Cell(node, exercise.lesson, onChange));
    const notePeek = () => (noteTry(exercise, cell.key, "helped"), onChange());
    solution.ontoggle = () => solution.open && notePeek();
    if (variant.live) this.startFigure(figure.firstChild, variant.live.packed);
    for (const part of [...from, question, solution]) typeset(part);
    this.drawOutcome();
  }

  startFigure(node, packed) {
    Object.assign(node, { id: `variant-figure-${++figureCount}` }).dataset.controls = "{}";
    const place = new Place(node, this.exercise.lesson, undefined, packed);
    place.linker.remove(); // a link would not bring these numbers with it
    tieHandle(place, this.cell);
    place.open(null);
  }

  focus() {
    this.title.focus({ preventScroll: true });
    const { top, bottom } = this.body.getBoundingClientRect();
    if (top < 60 || bottom > innerHeight) this.body.scrollIntoView({ behavior: "instant" });
  }

  drawOutcome() {
    if (!this.cell) return;
    this.warning.hidden = !isRefused();
    const outcome = this.cell.record.first?.outcome;
    if (!outcome || outcome === this.outcomeShown) return;
    this.outcome.dataset.outcome = this.outcomeShown = outcome;
    const { state, streak } = standing(this.exercise);
    if (outcome === "right") {
      this.outcome.textContent = state === "mastered" ? words.after_mastered : filled(words.after_right, { streak, needed: NEEDED });
    } else {
      this.outcome.replaceChildren(`${words[`after_${outcome}`]} ${words.taught_in} `, linkToSection(this.exercise));
      typeset(this.outcome);
    }
  }
}
