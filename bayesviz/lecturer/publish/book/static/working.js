// Show your working: a first line, a goal, and a field for each line between, with its mark.

import { WithFields } from "./answers.js";
import { Field } from "./field.js";
import { button, element, typeset } from "./python.js";
import settings from "./settings.js";

const { words } = settings;
const MARKS = { follows: "✓", wrong: "✗", unchecked: "?", unclear: "?" };

const formula = (latex) => element("div", { className: "bv-formula", tabIndex: 0 }, `\\(\\displaystyle ${latex}\\)`);
const given = (label, latex) => element("div", { className: "bv-given" }, element("span", {}, label), formula(latex));

export class Working extends WithFields {
  blank = { texts: [""], hints: 0 };
  hints = 0;

  constructor(form, { onEdit, onEnter }) {
    super(form, () => this.enter());
    Object.assign(this, { form, onEdit, onEnter });
    this.ends = element("div", {}, given(words.goal, form.goal), given(words.first_line, form.start));
    this.ends.firstChild.hidden = !form.goal;
    this.list = element("ol", { className: "bv-lines" });
    this.steps = element("div", { className: "bv-our-steps", ariaLive: "polite" });
    this.hint = Object.assign(button(words.hint, () => this.askForHint()), { hidden: !form.steps });
    const tools = element("div", { className: "bv-actions bv-line-tools" });
    tools.append(
      button(words.add_line, () => this.change(this.add(this.inUse))),
      button(words.copy_line, () => this.copy()),
      button(words.remove_line, () => this.remove(this.inUse)),
      this.hint,
    );
    tools.onmousedown = (event) => event.preventDefault(); // they act on the line that has the focus
    this.node.append(this.ends, this.list, this.keypad.node, tools, this.steps);
    this.work = this.blank;
    typeset(this.ends);
  }

  get work() {
    return { texts: this.fields.map((field) => field.text), hints: this.hints };
  }

  set work({ texts, hints = 0 }) {
    this.hints = hints;
    while (this.fields.length < Math.max(texts.length, 1)) this.add(this.fields.at(-1));
    for (const field of this.fields.splice(Math.max(texts.length, 1))) field.row.remove();
    this.fields.forEach((field, k) => (field.text = texts[k] ?? ""));
  }

  get written() {
    return this.fields.filter((field) => !field.isEmpty);
  }

  get input() {
    return [this.written.map((field) => field.text.replace(/\s+/g, " ")).join("\n"), this.hints];
  }

  missing() {
    const isBlank = !this.written.length && !this.hints;
    if (isBlank || this.fields.some((field) => field.hasEmptyBox)) return words.fill_first;
  }

  add(after) {
    const field = new Field("", {
      onEdit: this.onEdit,
      onEnter: () => this.enter(),
      onPaste: (text) => this.spread(text),
      onDeleteEmpty: () => this.remove(field),
    });
    field.mark = element("span", { className: "bv-mark" });
    field.note = element("div", { className: "bv-line-note", ariaLive: "polite" });
    field.row = element("li", {}, field.node, field.mark, field.note);
    field.row.addEventListener("move-out", ({ detail }) => {
      const next = this.fields[this.fields.indexOf(field) + { upward: -1, downward: 1 }[detail.direction]];
      if (next) this.focus(next);
    });
    after ? after.row.after(field.row) : this.list.append(field.row);
    this.fields.splice(this.fields.indexOf(after) + 1, 0, field);
    this.number();
    field.upgrade();
    return field;
  }

  number() {
    this.fields.forEach((field, k) => (field.label = words.line.replace("{number}", k + 1)));
  }

  change(focused) {
    this.focus(focused);
    this.onEdit();
  }

  remove(field) {
    const place = this.fields.indexOf(field);
    if (!field.isEmpty) this.onEdit({ isLoss: true });
    if (this.fields.length === 1) return (field.text = ""), this.change(field);
    this.fields.splice(place, 1);
    this.change(this.fields[Math.max(place - 1, 0)]);
    field.row.remove();
    this.number();
  }

  // Into the line in use if that is empty, or else into a new one below it.
  copy() {
    const field = this.inUse.isEmpty ? this.inUse : this.add(this.inUse);
    const above = this.fields.slice(0, this.fields.indexOf(field)).findLast((one) => !one.isEmpty);
    field.text = above?.text ?? this.form.start;
    this.change(field);
  }

  // Pasted lines get a field each.
  spread(text) {
    const lines = text.split("\n").filter((line) => line.trim());
    if (lines.length < 2 || text.includes("\\begin")) return false;
    let field = this.inUse;
    for (const [k, line] of lines.entries()) (field = k ? this.add(field) : field).write(line);
    this.change(field);
    return true;
  }

  enter() {
    const field = this.inUse;
    if (!field.isEmpty && !field.hasEmptyBox) this.change(this.fields[this.fields.indexOf(field) + 1] ?? this.add(field));
    this.onEnter();
  }

  askForHint() {
    this.keypad.close();
    this.hints = Math.min(this.hints + 1, this.form.steps);
    this.hinted = String(this.input);
    this.onEdit();
    this.onEnter();
  }

  // A mark holds while its line, and all above it, are as they were checked.
  show(result) {
    const checked = result ? String(result.input[0]).split("\n") : [];
    const changed = this.input[0].split("\n").findIndex((text, k) => text !== checked[k]);
    const lines = (result?.lines ?? []).slice(0, changed < 0 ? undefined : changed);
    const { written } = this;
    for (const field of this.fields) this.mark(field, lines[written.indexOf(field)]);
    this.showSteps((result?.steps ?? []).slice(0, this.hints));
    this.hint.ariaDisabled = this.hints >= this.form.steps;
  }

  mark({ row, mark, note }, { status, message = "", latex = "" } = {}) {
    row.dataset.status = status ?? "";
    mark.textContent = MARKS[status] ?? "";
    mark.role = status ? "img" : null;
    mark.ariaLabel = status ? words[`line_${status}`] : null;
    mark.title = mark.ariaLabel ?? "";
    if (note.dataset.shown === message + latex) return;
    note.dataset.shown = message + latex;
    const reading = message && latex && status !== "follows" ? [given(words.read_as, latex)] : [];
    note.replaceChildren(...reading, ...(message ? [element("p", {}, message)] : []));
    reading.forEach(typeset);
  }

  showSteps(steps) {
    if (JSON.stringify(steps) === this.shownSteps) return;
    this.shownSteps = JSON.stringify(steps);
    const items = steps.map(([latex, reason]) => element("li", {}, formula(latex), element("span", {}, reason)));
    this.steps.replaceChildren(...(items.length ? [element("p", {}, words.our_steps), element("ol", {}, ...items)] : []));
    this.typesettingSteps = typeset(this.steps);
  }

  // While the reader is on the way, the mark above says enough, and the keyboard stays for the next line.
  reveal(verdict, status) {
    const step = status && this.hinted === String(this.input) && this.steps.querySelector("li:last-child");
    this.hinted = null;
    if (step) return this.typesettingSteps.then(() => this.keypad.keepInView(step));
    const wrong = this.fields.find((field) => ["wrong", "unclear"].includes(field.row.dataset.status));
    const isOnTheWay = status === "unfinished" && this.inUse.hasFocus;
    const marked = wrong ?? (isOnTheWay && this.written.at(-1));
    if (marked) this.keypad.keepInView(marked.row, this.inUse.node);
    else this.keypad.keepInView(this.inUse.node, verdict);
  }
}
