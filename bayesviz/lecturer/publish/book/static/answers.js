// The ways to answer without Python: a choice, and fields for numbers or a formula. working.js has one more.
//
// A way, like editor.js's, has `work`, which is stored, and `blank`, which that is at first. Its `input` is
// what Python is asked about, and `missing()` says why that can't be done yet.

import { Field, loadMathLive } from "./field.js";
import { Keypad } from "./keypad.js";
import { button, element, typeset } from "./python.js";
import settings from "./settings.js";
import { plain } from "./typing.js";

const { words } = settings;
const MOST_COLUMNS = 4;
const MOST_ROWS = 4;

export class Choice {
  name = "typed";
  blank = { texts: [] };

  constructor({ options, several }, { onEdit, onEnter }) {
    this.several = several;
    this.node = element("div", { className: "bv-answer bv-choice", role: "group", ariaLabel: words.answer });
    if (!options.length) {
      this.free = new Field(words.answer, { onEdit, onEnter }); // never upgraded, as words are not mathematics
      this.node.append(this.free.node);
    } else if (several) this.node.append(element("p", {}, words.choose_several));
    this.buttons = options.map(([value, label]) => {
      const option = button(label, () => {
        const isOn = !several || option.ariaPressed !== "true";
        if (!several) this.work = this.blank;
        option.ariaPressed = isOn;
        onEdit();
        if (!several) onEnter();
      });
      this.node.append(option, element("span", { className: "bv-on-paper" }, label));
      return Object.assign(option, { value, ariaPressed: false });
    });
  }

  get work() {
    const chosen = this.buttons.filter((option) => option.ariaPressed === "true").map((option) => option.value);
    return { texts: this.free?.text ? [this.free.text] : chosen };
  }

  set work({ texts }) {
    if (this.free) this.free.text = texts[0] ?? "";
    for (const option of this.buttons) option.ariaPressed = texts.includes(option.value);
  }

  get input() {
    const { texts } = this.work;
    return [this.several && !this.free ? texts : texts[0], 0];
  }

  missing() {
    if (!this.work.texts.join("").trim()) return this.free ? words.fill_first : words.choose_answer;
  }

  focus() {
    (this.free ?? this.buttons[0]).focus();
  }
}

// What the ways with maths fields share: their keypad, and MathLive, which loads once they are near.
export class WithFields {
  name = "typed";
  fields = [];

  constructor(form, onEnter) {
    this.keypad = new Keypad(form, () => this.inUse, onEnter);
    this.node = element("div", { className: "bv-answer" });
    const fieldAt = (target) => this.fields.find((field) => field.node.contains(target));
    this.node.addEventListener("focusin", ({ target }) => (this.used = fieldAt(target) ?? this.used));
    // Not as soon as it has the focus, or the same tap could land on a key.
    this.node.addEventListener("click", ({ target }) => fieldAt(target)?.typist && this.keypad.open(), { capture: true });
    // The keypad stays while the reader uses this exercise's other buttons.
    const leave = ({ target }) => this.node.closest(".bv-cell")?.contains(target) || this.keypad.close();
    addEventListener("click", leave, { capture: true });
    // Not in the middle of a tap, since the page may move when the keypad goes.
    addEventListener("focusin", (event) => event.target.matches(":focus-visible") && leave(event), { capture: true });
  }

  get inUse() {
    return this.fields.includes(this.used) ? this.used : this.fields.at(0);
  }

  async load() {
    this.typesetting ??= typeset(this.keypad.node);
    try {
      await loadMathLive();
    } catch {
      return (this.keypad.node.hidden = true); // the plain inputs take the same text
    }
    for (const field of this.fields) field.upgrade();
  }

  focus(field = this.inUse) {
    (this.used = field).focus();
    if (field.typist) this.keypad.open();
  }

  reveal(verdict) {
    this.keypad.keepInView(this.inUse.node, verdict);
  }
}

export class Entries extends WithFields {
  constructor(form, { onEdit, onEnter }) {
    const enter = () => {
      const later = this.fields.slice(this.fields.indexOf(this.inUse) + 1).find((field) => field.isEmpty);
      later && !this.inUse.isEmpty ? this.focus(later) : onEnter();
    };
    super(form, enter);
    const [rows, columns] = form.shape.length === 2 ? form.shape : [1, form.shape[0] ?? 1];
    const fits = form.shape.length <= 2 && rows <= MOST_ROWS && columns <= MOST_COLUMNS;
    [this.rows, this.columns] = fits ? [rows, columns] : [1, 1]; // one field takes a whole list
    this.fields = Array.from({ length: this.rows * this.columns }, (_, k) => {
      return new Field(this.labelOf(k), { onEdit, onEnter: enter, onPaste: (text) => this.spread(text) });
    });
    this.blank = this.work;
    const grid = element("div", { className: "bv-entries" }, ...this.fields.map((field) => field.node));
    grid.classList.toggle("bv-list", this.fields.length > 1);
    grid.style.setProperty("--bv-columns", this.columns);
    this.node.append(grid, this.keypad.node);
  }

  labelOf(k) {
    if (this.rows === 1) return this.columns === 1 ? words.answer : words.entry.replace("{number}", k + 1);
    return words.matrix_entry.replace("{row}", Math.floor(k / this.columns) + 1).replace("{column}", (k % this.columns) + 1);
  }

  get work() {
    return { texts: this.fields.map((field) => field.text) };
  }

  set work({ texts }) {
    this.fields.forEach((field, k) => (field.text = texts[k] ?? ""));
  }

  get input() {
    const { texts } = this.work;
    const list = (entries) => `[${entries.join(", ")}]`;
    const rows = Array.from({ length: this.rows }, (_, k) => list(texts.slice(k * this.columns, (k + 1) * this.columns)));
    return [texts.length === 1 ? texts[0] : rows.length === 1 ? rows[0] : list(rows), 0];
  }

  missing() {
    if (this.fields.some((field) => field.isEmpty || field.hasEmptyBox)) return words.fill_first;
  }

  // A whole vector or matrix that is pasted fills every field.
  spread(text) {
    const bare = plain(text).replace(/\\(begin|end)\{\w+\}|\\(left|right)(?=[[\]])|[[\]$]/g, "").trim();
    const entries = bare.replace(/^\(([^()]*)\)$/, "$1").split(/(?:(?<!\\)[,;]|[&\t\n]|\\\\)+/).filter((one) => one.trim());
    if (this.fields.length === 1 || entries.length !== this.fields.length) return false;
    this.work = this.blank;
    this.fields.forEach((field, k) => field.write(entries[k]));
    return true;
  }
}
