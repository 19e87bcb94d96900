// A slider: a track that rests at its stops, and a box in which any number can be typed.

import { create, update } from "./dom.js";

const KEY_STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };
const REMARK_TIME = 8000; // milliseconds
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const THOUSANDS_OR_DECIMAL = /(^|[^\d.,])[1-9]\d{0,2},\d{3}(?!\d)/; // 1,000 is one or a thousand

// The number in text such as 0.3, 0,3, −2, 1/3, 70% or ½, and otherwise NaN.
export function readNumber(text) {
  const fractionsApart = text.replace(/[¼-¾⅐-⅞]/g, " $&"); // or 1½ would become 11/2
  if (/[²³¹⁰-₎]/.test(text)) return NaN; // and 10² would become 102
  const plain = fractionsApart.normalize("NFKC").replace(/[−–]/g, "-").replace("⁄", "/").replace(/。/g, ".").trim();
  if (THOUSANDS_OR_DECIMAL.test(plain)) return NaN;
  const parts = plain.replace(/%$/, "").replace(/,/g, ".").split("/").map((part) => part.trim());
  if (parts.length > 2 || !parts.every((part) => DECIMAL.test(part))) return NaN;
  const [top, bottom = 1] = parts.map(Number);
  return top / (plain.endsWith("%") ? 100 * bottom : bottom);
}

// A slider's values and their places on its track. The stops are those of `Control.stop` in Python.
class Scale {
  constructor(control) {
    this.control = control;
  }

  place(value) {
    return this.control.log ? Math.log10(value) : value;
  }

  stop(steps) {
    const { min, max, step, log, whole, stops } = this.control;
    if (stops) return stops[Math.min(Math.max(steps, 0), stops.length - 1)];
    const value = log ? min * 10 ** (steps * step) : min + steps * step;
    const decimals = whole ? 0 : Math.min(Math.max(10 - Math.floor(Math.log10(step)), 0), 100);
    return Math.min(Math.max(Number(log && !whole ? value.toPrecision(12) : value.toFixed(decimals)), min), max);
  }

  // The number of steps to a stop that is not beyond a place.
  stepsTo(place) {
    const { min, step, stops } = this.control;
    if (stops) return stops.findLastIndex((stop) => this.place(stop) <= place);
    return Math.floor((place - this.place(min)) / step);
  }

  nearest(place) {
    const steps = this.stepsTo(place), [below, above] = [this.stop(steps), this.stop(steps + 1)];
    return place - this.place(below) < this.place(above) - place ? below : above;
  }

  // Several steps can give the same whole number, so go on until the value has changed.
  next(value, direction) {
    const end = direction > 0 ? this.control.max : this.control.min;
    const isPast = (stop) => direction * (this.place(stop) - this.place(value)) > this.control.step / 1e6;
    let steps = this.stepsTo(this.place(value)) - direction;
    while (!isPast(this.stop(steps)) && this.stop(steps) !== end) steps += direction;
    return this.stop(steps);
  }

  text(value) {
    const isShort = this.control.whole || Number(value.toPrecision(6)) === value;
    return String(isShort ? value : Number(value.toPrecision(this.control.digits)));
  }
}

export class Slider {
  input = create("input", { type: "range", step: "any" });
  box = create("input", { type: "text", class: "bv-number", autocomplete: "off", spellcheck: "false" });
  remark = create("div", { class: "bv-remark", role: "alert" });
  parts = [this.input, this.box, this.remark];
  isTyping = false;
  typed = null; // a number that Python has yet to accept

  constructor({ label }, report, words) {
    Object.assign(this, { report, words });
    this.box.setAttribute("aria-label", words.number.replace("{label}", () => label));
    this.input.addEventListener("input", () => this.moveTo(this.scale.nearest(this.input.valueAsNumber)));
    this.input.addEventListener("keydown", (event) => {
      if (!(event.key in KEY_STEPS) || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.moveTo(this.scale.next(this.value, KEY_STEPS[event.key]));
    });
    this.box.addEventListener("input", () => (this.isTyping = true));
    this.box.addEventListener("keydown", ({ key, isComposing }) => {
      if (key === "Enter" && !isComposing) this.takeTyped();
      if (key === "Escape") this.stopTyping();
    });
    this.box.addEventListener("blur", () => this.takeTyped() || this.stopTyping());
  }

  moveTo(value) {
    update(this.input, { value: this.scale.place(value) });
    if (value === this.value) return;
    this.typed = null;
    this.report((this.value = value));
  }

  takeTyped() {
    if (!this.isTyping) return false;
    this.isTyping = false;
    const text = this.box.value.trim(), value = readNumber(text);
    if (Number.isFinite(value)) this.report((this.typed = value));
    else this.say(text && this.words.unreadable.replace("{text}", () => text));
    return Number.isFinite(value);
  }

  stopTyping() {
    this.isTyping = false;
    update(this.box, { value: this.text });
  }

  say(text) {
    update(this.remark, { textContent: text });
    clearTimeout(this.fading);
    if (text) this.fading = setTimeout(() => this.say(""), REMARK_TIME);
  }

  // The box has the picture's value. The knob stays with the hand until Python has caught up.
  show(control, isAnswered) {
    const { min, max, value } = control, scale = (this.scale = new Scale(control)), before = this.text;
    this.text = scale.text(value);
    update(this.input, { min: scale.place(min), max: scale.place(max), ariaValueText: this.text });
    update(this.box, { inputMode: min < 0 ? "text" : "decimal" }); // a phone's number pad may lack a minus
    if (!this.isTyping) update(this.box, { value: this.text });
    if (!isAnswered && this.value !== undefined) return;
    update(this.input, { value: scale.place((this.value = value)) });
    if (this.typed !== null) {
      const wasTaken = Math.abs(value - this.typed) <= 1e-9 * (Math.abs(value) + control.step);
      this.say(wasTaken ? "" : this.words.nearest.replace("{value}", this.text));
      this.typed = null;
    } else if (this.text !== before) this.say("");
  }
}
