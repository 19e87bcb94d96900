// Native inputs that show Python's `Control`s. Only the reader's own moves are reported.

import { create, uniqueName, update } from "./dom.js";
import { Slider } from "./slider.js";

// Each kind has an `input` for its label to name, `parts` to follow that label, and `show`.
function field(input, read, write, report) {
  input.addEventListener("change", () => report(read()));
  return { input, parts: [input], show: ({ value }, isAnswered) => isAnswered && write(value) };
}

const optionsOf = ({ options }) => options.map((text) => new Option(text));

const KINDS = {
  slider: (control, report, words) => new Slider(control, report, words),

  menu(control, report) {
    const menu = create("select", {}, ...optionsOf(control));
    return field(menu, () => menu.selectedIndex, (index) => update(menu, { selectedIndex: index ?? -1 }), report);
  },

  several(control, report) {
    const menu = create("select", { multiple: "", size: 4 }, ...optionsOf(control));
    const read = () => [...menu.selectedOptions].map(({ index }) => index);
    const write = (indices) => [...menu.options].forEach((o) => update(o, { selected: indices.includes(o.index) }));
    return field(menu, read, write, report);
  },

  switch({ label, options }, report) {
    const name = uniqueName(), radios = options.map(() => create("input", { type: "radio", name }));
    const choices = options.map((text, index) => create("label", {}, radios[index], text));
    const group = create("div", { role: "radiogroup", "aria-label": label }, ...choices);
    const read = () => radios.findIndex(({ checked }) => checked);
    return field(group, read, (index) => update(radios[index], { checked: true }), report);
  },

  tick(control, report) {
    const box = create("input", { type: "checkbox" });
    return field(box, () => box.checked, (checked) => update(box, { checked }), report);
  },

  text({ hint }, report) {
    const box = create("input", { type: "text", placeholder: hint });
    let shown; // an answer about something else must not wipe what is being typed
    return field(box, () => (shown = box.value), (text) => text === shown || (box.value = shown = text), report);
  },

  button({ label }, report) {
    const button = create("button", { type: "button" }, label);
    button.addEventListener("click", () => report(null));
    return { input: button, parts: [button], show() {} };
  },
};

// `listener` is told of each set(name, value), of rest() when the reader lets go, and, if it has
// the method, of point(name) as they turn to a slider, and point(null) as they turn away.
export class Controls {
  node = create("fieldset", { class: "bv-controls" });
  rows = new Map();

  constructor(words, listener) {
    Object.assign(this, { words, listener });
    for (const type of ["change", "keyup", "pointerup", "focusout"]) {
      this.node.addEventListener(type, () => listener.rest());
    }
    // A remark covers the next control, so it goes as soon as the reader does anything more.
    const dismissRemarks = () => this.rows.forEach(({ field }) => field.say?.(""));
    for (const type of ["pointerdown", "keydown"]) this.node.addEventListener(type, dismissRemarks, true);
  }

  show(controls, isAnswered = () => true) {
    for (const [name, { node, shape }] of this.rows) {
      if (name in controls && shape === shapeOf(controls[name])) continue;
      if (node.contains(document.activeElement)) this.refocus = name;
      node.remove();
      this.rows.delete(name);
    }
    Object.entries(controls).forEach(([name, control], index) => {
      const isNew = !this.rows.has(name);
      if (isNew) this.node.insertBefore(this.addRow(name, control), this.node.children[index] ?? null);
      const { node, field } = this.rows.get(name);
      field.show(control, isNew || isAnswered(name));
      update(node, { title: control.hint });
      for (const input of node.querySelectorAll("input, select, button")) update(input, { disabled: control.disabled });
    });
    // A menu whose options have changed is a new node, but the same control to the reader.
    this.rows.get(this.refocus)?.field.input.focus({ preventScroll: true });
    this.refocus = null;
  }

  addRow(name, control) {
    const field = KINDS[control.kind](control, (value) => this.listener.set(name, value), this.words);
    const node = create("div", { class: `bv-${control.kind}` }, ...field.parts);
    if (!["button", "switch"].includes(control.kind)) {
      node.prepend(create("label", { for: (field.input.id = uniqueName()) }, control.label));
    }
    if (control.kind === "slider" && this.listener.point) this.watchAttention(name, node, field.input);
    this.rows.set(name, { node, field, shape: shapeOf(control) });
    return node;
  }

  watchAttention(name, row, track) {
    const turnTo = () => track.matches(":disabled") || this.listener.point(name);
    row.addEventListener("pointermove", turnTo);
    track.addEventListener("focus", turnTo);
    row.addEventListener("pointerleave", () => track.matches(":focus") || this.listener.point(null));
    track.addEventListener("blur", () => this.node.querySelector(".bv-slider:hover") || this.listener.point(null));
  }
}

const shapeOf = ({ kind, label, options }) => JSON.stringify([kind, label, options]);
