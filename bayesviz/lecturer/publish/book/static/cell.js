// A cell that the reader can edit and run, or an exercise. All that it shows is drawn from its stored record.

import { Choice, Entries } from "./answers.js";
import { Editor } from "./editor.js";
import { Python, button, element, lessonData, typeset } from "./python.js";
import settings from "./settings.js";
import { read, update } from "./store.js";
import { noteTry, outcomeOf, variantKey } from "./tries.js";
import { Working } from "./working.js";

const { words, language } = settings;
export const python = new Python({ needsAlgebra: true }); // not the figures', so it can be stopped
const STOPPED = Error("stopped");
const TYPED = { numbers: Entries, formula: Entries, choice: Choice, working: Working };

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export class Cell {
  constructor(node, lesson, onChange) {
    Object.assign(this, { node, lesson, onChange });
    this.source = node.querySelector(".bv-source");
    this.outputs = node.querySelector(".bv-outputs");
    this.original = this.source.querySelector("pre").textContent.trimEnd();
    this.firstOutputs = [...this.outputs.childNodes];
    this.exercise = node.dataset.exercise;
    this.form = JSON.parse(node.dataset.form ?? "{}");
    this.seed = Number(node.dataset.seed ?? 0); // 0 for the lesson's own numbers
    // An exercise's work is kept under its number, which outlasts changes to the lesson.
    this.key = this.seed ? variantKey({ lesson, name: this.exercise }, this.seed) : `bayesviz ${lesson} ${this.exercise ?? this.original}`;
    this.actions = element("div", { className: "bv-actions" }, button(words.edit, () => this.edit()));
    this.source.after(this.actions);
    this.restore();
  }

  get record() {
    return read(this.key);
  }

  get isSolved() {
    return Boolean(this.exercise) && this.record.status === "correct";
  }

  get way() {
    return this.typed && this.record.way !== "code" ? this.typed : this.editor;
  }

  // This page's own reply is whole and in its language, which the stored one may not be.
  get result() {
    const stored = this.record[`${this.way.name}Result`];
    return stored && same(stored.input, this.reply?.input) ? this.reply : stored;
  }

  edit() {
    this.open();
    this.draw();
    this.editor.focus();
  }

  open() {
    const events = { onEdit: (how) => this.onEdit(how), onEnter: () => this.run() };
    this.editor = new Editor(this.original, events);
    this.source.querySelector("pre").closest('div[class^="highlight-"]').replaceWith(this.editor.node);
    if (this.source.matches("details")) this.source.open = true;
    if (this.form.kind in TYPED) this.source.before((this.typed = new TYPED[this.form.kind](this.form, events)).node);

    this.halt = button(words.stop, () => python.stop(STOPPED));
    this.swap = Object.assign(button("", () => this.swapWay()), { hidden: !this.typed });
    // The second click of a double click was meant for whatever was there before.
    this.reset = button(words.start_again, (event) => event.detail > 1 || this.replaceWork());
    this.back = button(words.bring_back, (event) => event.detail > 1 || this.bringBack());
    this.badge = element("span", { className: "bv-badge" });
    const go = Object.assign(button(this.exercise ? words.check : words.run, () => this.run()), { className: "bv-go" });
    this.actions.replaceChildren(go, this.halt, this.swap, this.reset, this.back, this.badge);
    this.caveat = element("p", { className: "bv-caveat" }, words.outdated);
    this.outputs.before(this.caveat);

    this.node.addEventListener("focusin", () => this.warm());
    const onSight = (sights) => sights.some((sight) => sight.isIntersecting) && this.onSight();
    new IntersectionObserver(onSight, { rootMargin: "600px" }).observe(this.node);
  }

  // At the start, and when another tab has changed the record.
  restore() {
    const { record } = this;
    if (!this.editor && !this.exercise && record.code === undefined && !record.codeEarlier?.length) return;
    if (!this.editor) this.open();
    for (const way of this.typed ? [this.editor, this.typed] : [this.editor]) {
      const work = record[way.name] ?? way.blank;
      if (!same(work, way.work)) way.work = work;
    }
    if (record.typed) this.typed?.load?.(); // it may be printed without having been seen
    this.draw();
  }

  onSight() {
    this.typed?.load?.();
    const { result, way } = this;
    const isWhole = result?.language === language && "html" in result;
    if (result && !isWhole && same(result.input, way.input) && !this.job && !this.notice) this.run({ isQuiet: true });
  }

  // A first check loads sympy and the grammar, which can be done while the reader types.
  async warm() {
    if (python.worker && python.worker === this.warmed) return;
    python.ask("language", language).catch(() => {});
    this.warmed = python.worker;
    if (this.typed) this.ask(this.typed, [this.form.start || "1", 0]).catch(() => {});
  }

  save(changes) {
    update(this.key, changes);
    this.draw();
    this.onChange(this);
  }

  // `isLoss` is said just before a part of the work is removed.
  onEdit({ isLoss } = {}) {
    const { name, work, blank } = this.way;
    if (isLoss) return this.save({ [`${name}Earlier`]: this.withCurrent(this.earlier) });
    if (same(work, this.record[name] ?? blank)) return;
    this.notice = null;
    this.save({ [name]: same(work, blank) ? undefined : work });
  }

  // An answer that was given in the exercise's figure.
  fill(texts) {
    if (this.way !== this.typed) this.save({ way: "typed" });
    this.typed.work = { texts };
    this.onEdit();
  }

  swapWay() {
    this.notice = this.job = null;
    this.save({ way: this.way === this.editor ? "typed" : "code" });
    this.onSight();
    this.way.focus();
  }

  get earlier() {
    return this.record[`${this.way.name}Earlier`] ?? [];
  }

  withCurrent(earlier) {
    const { work, blank } = this.way;
    const others = earlier.filter((one) => !same(one.work, work));
    return same(work, blank) ? others : [...others, { work, result: this.result }];
  }

  replaceWork({ work, result } = {}, earlier = this.withCurrent(this.earlier)) {
    const { name, blank } = this.way;
    this.way.work = work ?? blank;
    this.notice = this.job = null;
    this.save({ [name]: work, [`${name}Result`]: result, [`${name}Earlier`]: earlier });
    this.onSight();
  }

  // The present work goes to the far end of the list, so each press brings back another and none is lost.
  bringBack() {
    const others = this.earlier.filter((one) => !same(one.work, this.way.work));
    this.replaceWork(others.pop(), [...this.withCurrent([]), ...others]);
    if (this.back.hidden) this.way.focus();
  }

  async ask(way, input) {
    const { values, names, checks } = await lessonData(this.lesson, "cells");
    if (way === this.typed) return python.ask("check", checks, this.exercise, ...input, this.seed);
    const { cell = this.node.id, call = this.exercise ? this.original.slice(this.original.lastIndexOf("bv.check(")) : "" } = this.node.dataset;
    const packed = Object.entries(names[cell]).map(([name, place]) => [name, values[place]]);
    return python.ask("run", ...input, Object.fromEntries(packed), checks, this.exercise ?? "", call, this.seed);
  }

  // A quiet run redoes a stored result, and leaves what is known of it on show meanwhile.
  async run({ isQuiet } = {}) {
    if (this.settled) await this.settled(); // see handle.js
    this.onEdit(); // a maths field tells of an edit a moment late
    const { way } = this, { input } = way;
    if (same(this.job?.input, input)) return;
    this.notice = way.missing?.();
    const job = (this.job = this.notice ? null : { input, isQuiet });
    this.draw();
    if (!job) return isQuiet || this.reveal();
    try {
      const reply = { ...(await this.ask(way, input)), input, language };
      if ("varies" in this.node.dataset && !isQuiet) noteTry({ lesson: this.lesson, name: this.exercise }, this.key, outcomeOf(reply));
      // A reply to a job that has been replaced is not shown, but it still counts.
      if (this.job !== job) return reply.status === "correct" ? this.save({ status: "correct" }) : this.onChange(this);
      [this.job, this.reply] = [null, reply];
      this.save({ status: reply.status, [`${way.name}Result`]: reply });
      await this.typesetting;
      if (!isQuiet && same(input, way.input)) this.reveal(reply.status);
    } catch (error) {
      if (this.job !== job) return;
      [this.job, this.notice] = [null, error === STOPPED ? words.stopped : words.no_python];
      this.draw();
    }
  }

  // Brings a verdict into view, unless the reader has scrolled away meanwhile.
  reveal(status) {
    const { top, bottom } = this.node.getBoundingClientRect();
    if (!this.exercise || bottom < 0 || top > innerHeight) return;
    if (this.way.reveal) this.way.reveal(this.outputs, status);
    else if (this.outputs.offsetHeight < innerHeight / 2) this.outputs.scrollIntoView({ block: "nearest" });
  }

  draw() {
    const { way, job, record } = this;
    // What was said of an untouched cell is not said again on a later visit.
    const result = record[way.name] !== undefined || this.result === this.reply ? this.result : undefined;
    const fits = same(result?.input, way.input);
    way.show?.(result?.language === language ? result : withoutWords(result), fits);
    if (this.typed) [this.source.hidden, this.typed.node.hidden] = [way === this.typed, way !== this.typed];
    this.swap.textContent = way === this.typed ? words.use_python : words.leave_python;
    this.halt.style.visibility = job ? "" : "hidden"; // it keeps its place, so nothing moves under the pointer
    this.back.hidden = this.earlier.every((one) => same(one.work, way.work));
    this.badge.textContent = this.isSolved ? words[fits && result.status === "correct" ? "solved_now" : "solved_earlier"] : "";

    // An old hint or error helps while the reader edits, so it stays, with a caveat. An old "Correct" goes.
    const notice = job && !job.isQuiet ? words.running : this.notice;
    const isKept = fits || (["wrong", "unclear", "error", ""].includes(result?.status) && !(way instanceof Working));
    const isOnlyHint = result?.status === "unattempted" && result.steps?.length > 0;
    this.drawOutputs(notice, isKept && !isOnlyHint ? result : undefined);
    const isOutdated = !notice && (result ? !fits : !same(way.work, way.blank)) && this.outputs.hasChildNodes();
    this.caveat.hidden = !isOutdated;
    this.outputs.classList.toggle("bv-outdated", isOutdated);
    this.outputs.ariaLive = "polite"; // only now, so that a reload announces nothing
    this.onDraw?.();
  }

  drawOutputs(notice, result) {
    const shown = notice ?? (result && [result.language, result.html, result.status]);
    if (same(shown, this.shown)) return;
    this.shown = shown;
    window.MathJax?.typesetClear?.([this.outputs]);
    if (notice) this.outputs.replaceChildren(element("p", { className: "bv-notice" }, notice));
    else if (!result) this.outputs.replaceChildren(...this.firstOutputs);
    else if (this.exercise && !(result.language === language && result.html)) this.drawBareVerdict(result);
    else this.outputs.innerHTML = result.html ?? ""; // reader.py escapes all text
    this.typesetting = typeset(this.outputs); // not awaited: the reader may run the cell again meanwhile
  }

  // The first book stored a verdict as `text`, which is shown if it is in this page's language.
  drawBareVerdict({ status, text }) {
    this.outputs.innerHTML = words[`verdict_${status}`] ?? "";
    const heading = this.outputs.querySelector("strong");
    if (!heading) return status === "error" && text && this.outputs.append(element("pre", { className: "bv-fault" }, text));
    heading.textContent = heading.textContent.replace("{name}", this.exercise);
    const [, rest] = text?.split(heading.textContent) ?? [];
    if (rest) heading.after(element("span", { className: "mathjax_ignore" }, rest));
  }
}

// Of a result in another language, only the marks can be shown.
function withoutWords(result) {
  return result && { ...result, lines: result.lines?.map(({ status }) => ({ status })), steps: [] };
}
