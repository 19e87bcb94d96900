// The handles of one panel. A handle's `at` is a fraction of the panel; other places are in its svg's units.

import { assign, create, patch } from "./dom.js";

const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
const COVERED = 9; // nearer than this, one knob hides another
const STALK = 24;
const DIRECTIONS = [-1, -3, 1, 3, -2, 0, 2, 4].map((eighths) => (eighths * Math.PI) / 4);

const clamp = (fraction) => Math.min(1, Math.max(0, fraction));
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];

// It follows the pointer at once, and goes back to Python's position once Python catches up.
class Handle {
  node = create("g");
  grip = null; // from the pointer to `at`, while it is held
  stalk = [0, 0]; // from its true place to its knob
  serial = 0;

  constructor(onDrag) {
    this.onDrag = onDrag;
    this.node.addEventListener("keydown", (event) => {
      if (!(event.key in NUDGES)) return;
      event.preventDefault();
      const step = event.shiftKey ? 0.05 : 0.01;
      this.move(this.at.map((value, axis) => value + step * NUDGES[event.key][axis]));
    });
  }

  get place() {
    const [left, top, width, height] = this.spec.box;
    return [left + this.at[0] * width, top + (1 - this.at[1]) * height];
  }

  get knob() {
    return plus(this.place, this.stalk);
  }

  fractions([x, y]) {
    const [left, top, width, height] = this.spec.box;
    return [(x - left) / width, 1 - (y - top) / height];
  }

  move([x, y]) {
    this.at = [clamp(x), this.spec.axis === "x" ? this.at[1] : clamp(y)];
    this.serial = this.onDrag(this.spec.name, ...this.at);
    this.paint();
  }

  paint() {
    const { spec, stalk } = this;
    assign(this.node, {
      transform: `translate(${this.knob.join(" ")})`,
      class: "bv-handle",
      style: spec.style,
      tabindex: 0,
      role: "application",
      "aria-label": spec.label,
      "data-name": spec.name,
    });
    patch(this.node, [
      ["path", { d: `M0 0L${-stalk[0]} ${-stalk[1]}`, class: "bv-stalk" }, ""],
      ["circle", { r: 13, class: "bv-reach" }, ""],
      ["path", { d: spec.shape, class: spec.hollow ? "bv-knob bv-open" : "bv-knob" }, ""],
      ["title", {}, spec.label],
    ]);
  }
}

export class Handles {
  node = create("g");
  byName = new Map();

  constructor(onDrag) {
    this.onDrag = onDrag;
    this.node.addEventListener("pointerdown", (event) => this.take(event));
    this.node.addEventListener("pointermove", (event) => {
      const handle = this.heldBy(event);
      handle?.move(plus(handle.fractions(this.pointer(event)), handle.grip));
    });
    this.node.addEventListener("lostpointercapture", (event) => {
      const handle = this.heldBy(event);
      if (handle && event.target === handle.node) handle.grip = null;
      this.show(this.specs, this.answered);
    });
    // The focus goes to the handle that was taken, which may not be the topmost.
    this.node.addEventListener("mousedown", (event) => event.preventDefault());
    // Browsers ignore touch-action on the inside of an svg, and would scroll the page.
    this.node.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  }

  get all() {
    return [...this.byName.values()];
  }

  pointer({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.node.getScreenCTM().inverse());
    return [x, y];
  }

  heldBy({ pointerId }) {
    return this.all.find((handle) => handle.grip && handle.pointerId === pointerId);
  }

  // Where two reaches overlap, the nearer knob is meant.
  take(event) {
    if (event.button !== 0) return;
    const pointer = this.pointer(event);
    const [handle] = this.all.sort((a, b) => distance(a.knob, pointer) - distance(b.knob, pointer));
    handle.grip = handle.fractions(pointer).map((value, axis) => handle.at[axis] - value);
    handle.pointerId = event.pointerId;
    handle.node.setPointerCapture(event.pointerId);
    handle.node.focus({ preventScroll: true, focusVisible: false });
  }

  // `answered` is the serial number of the last of the reader's events that the specs include.
  show(specs, answered) {
    Object.assign(this, { specs, answered });
    for (const [name, handle] of this.byName) {
      if (specs.some((spec) => spec.name === name)) continue;
      handle.node.remove();
      this.byName.delete(name);
    }
    for (const spec of specs) {
      if (!this.byName.has(spec.name)) {
        this.byName.set(spec.name, new Handle(this.onDrag));
        this.node.append(this.byName.get(spec.name).node);
      }
      const handle = this.byName.get(spec.name);
      handle.spec = spec;
      if (!handle.grip && answered >= handle.serial) handle.at = spec.at;
    }
    this.uncover();
    for (const handle of this.all) handle.paint();
  }

  // A knob that would hide another stands aside on a stalk. Rings give way to solid markers.
  uncover() {
    const solidFirst = this.specs.map(({ name }) => this.byName.get(name));
    solidFirst.sort((a, b) => a.spec.hollow - b.spec.hollow);
    const knobs = [];
    for (const handle of solidFirst) {
      if (!handle.grip) {
        const isCovered = knobs.some((knob) => distance(knob, handle.place) < COVERED);
        handle.stalk = isCovered ? this.roomiestStalk(handle, knobs) : [0, 0];
      }
      knobs.push(handle.knob);
    }
  }

  roomiestStalk(handle, knobs) {
    const others = [...knobs, ...this.all.map(({ place }) => place)];
    const room = (stalk) => {
      const end = plus(handle.place, stalk);
      const isInside = handle.fractions(end).every((fraction) => fraction === clamp(fraction));
      return isInside ? Math.min(2 * COVERED, ...others.map((other) => distance(other, end))) : 0;
    };
    const stalks = [STALK, 2 * STALK].flatMap((length) =>
      DIRECTIONS.map((angle) => [Math.cos(angle), Math.sin(angle)].map((part) => Math.round(length * part))),
    );
    return stalks.reduce((best, stalk) => (room(stalk) > room(best) ? stalk : best));
  }
}
