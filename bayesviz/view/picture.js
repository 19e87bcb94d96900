// Shows the frames that Python sends (see svg.py) and reports where handles are dragged.

const SVG = "http://www.w3.org/2000/svg";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
const clamp = (fraction) => Math.min(1, Math.max(0, fraction));

function create(tag, attributes = {}) {
  const isHtml = tag === "div" || tag === "span";
  const node = isHtml ? document.createElement(tag) : document.createElementNS(SVG, tag);
  assign(node, attributes);
  return node;
}

function assign(node, attributes) {
  const before = node.assigned ?? {};
  for (const name in before) if (!(name in attributes)) node.removeAttribute(name);
  for (const name in attributes) {
    if (before[name] !== attributes[name]) node.setAttribute(name, attributes[name]);
  }
  node.assigned = attributes;
}

// Changes only what differs, so the picture never blinks.
function patch(parent, elements) {
  elements.forEach(([tag, attributes, content], index) => {
    let node = parent.children[index];
    if (node?.localName !== tag) {
      const fresh = create(tag);
      node ? node.replaceWith(fresh) : parent.append(fresh);
      node = fresh;
    }
    assign(node, attributes);
    if (Array.isArray(content)) patch(node, content);
    else if (node.textContent !== content) node.textContent = content;
  });
  while (parent.children.length > elements.length) parent.lastElementChild.remove();
}

// A handle follows the pointer at once, and goes back to Python's position once Python catches up.
class Handle {
  constructor(model, svg) {
    Object.assign(this, { model, svg, node: create("g"), grip: null, serial: 0 });
    this.node.addEventListener("pointerdown", (event) => {
      const pointer = this.fractions(event);
      this.grip = this.at.map((value, axis) => value - pointer[axis]);
      this.node.setPointerCapture(event.pointerId);
    });
    this.node.addEventListener("pointermove", (event) => {
      if (this.grip) this.move(this.fractions(event).map((value, axis) => value + this.grip[axis]));
    });
    this.node.addEventListener("lostpointercapture", () => {
      this.grip = null;
      this.update(this.spec, this.applied);
    });
    // Browsers ignore touch-action on the inside of an svg, and would scroll the page.
    this.node.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    this.node.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      event.stopPropagation();
      const step = event.shiftKey ? 0.05 : 0.01;
      this.move(this.at.map((value, axis) => value + step * ARROWS[event.key][axis]));
    });
  }

  fractions({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    const [left, top, width, height] = this.spec.box;
    return [(x - left) / width, 1 - (y - top) / height];
  }

  move([x, y]) {
    this.at = [clamp(x), this.spec.axis === "x" ? this.at[1] : clamp(y)];
    const drags = this.model.get("drags");
    this.serial = 1 + Math.max(0, ...Object.values(drags).map((drag) => drag[2]));
    this.place();
    // A trait, unlike a message, keeps only the latest value while the kernel is busy.
    this.model.set("drags", { ...drags, [this.spec.name]: [...this.at, this.serial] });
    this.model.save_changes();
  }

  update(spec, applied) {
    Object.assign(this, { spec, applied });
    if (!this.grip && applied >= this.serial) this.at = spec.at;
    patch(this.node, [
      ["circle", { r: 13, class: "bv-reach" }, ""],
      ["path", { d: spec.shape, class: spec.hollow ? "bv-knob bv-open" : "bv-knob" }, ""],
      ["title", {}, spec.label],
    ]);
    this.place();
  }

  place() {
    const [left, top, width, height] = this.spec.box;
    assign(this.node, {
      transform: `translate(${left + this.at[0] * width} ${top + (1 - this.at[1]) * height})`,
      class: "bv-handle",
      style: this.spec.style,
      tabindex: 0,
      role: "application",
      "aria-label": this.spec.label,
      "data-name": this.spec.name,
      "data-lm-suppress-shortcuts": "true", // or JupyterLab takes the arrow keys to change cell
    });
  }
}

function render({ model, el }) {
  const svg = create("svg"), drawing = create("g"), knobs = create("g");
  const error = create("div", { class: "bv-error", role: "alert" });
  const legend = create("div", { class: "bv-legend" }), notes = create("div", { class: "bv-notes" });
  const handles = new Map();
  svg.append(drawing, knobs);
  el.classList.add("bv-picture");
  const lines = create("div"), footnotes = create("div", { id: `bv-${Math.random()}` });
  notes.append(lines, footnotes);
  el.append(svg, error, legend, notes);

  function show() {
    const frame = JSON.parse(model.get("frame"));
    if (error.textContent !== frame.error) error.textContent = frame.error;
    el.classList.toggle("bv-failed", Boolean(frame.error));
    if (!frame.size) return;
    const [width, height] = frame.size;
    assign(svg, { viewBox: `0 0 ${width} ${height}`, width, class: "bv-canvas", role: "group" });
    assign(drawing, { role: "img", "aria-label": frame.alt, "aria-describedby": footnotes.id });
    patch(drawing, frame.elements);
    patch(legend, frame.legend);
    patch(lines, frame.notes);
    for (const [name, handle] of handles) {
      if (frame.handles.some((spec) => spec.name === name)) continue;
      handle.node.remove();
      handles.delete(name);
    }
    for (const spec of frame.handles) {
      if (!handles.has(spec.name)) {
        handles.set(spec.name, new Handle(model, svg));
        knobs.append(handles.get(spec.name).node);
      }
      handles.get(spec.name).update(spec, frame.serial);
    }
  }

  function showFootnotes() {
    patch(footnotes, model.get("footnotes").map((text) => ["div", {}, text]));
  }

  model.on("change:frame", show);
  model.on("change:footnotes", showFootnotes);
  show();
  showFootnotes();
  return () => {
    model.off("change:frame", show);
    model.off("change:footnotes", showFootnotes);
  };
}

export default { render };
