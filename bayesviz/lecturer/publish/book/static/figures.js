// Brings a page's figures to life, with the front end that Jupyter has too (figure.js).

import { Figure } from "./figure.js";
import { Python, element, lessonData } from "./python.js";
import settings from "./settings.js";

const { words } = settings;
const places = new Map();
const python = new Python({ onNews: (name, kind, text) => places.get(name).figure.receive(kind, JSON.parse(text)) });

// A link ends in #figure-3=STATE, where STATE is JSON: numbers and names, and never code.
function linkedState(name) {
  const [target, state] = location.hash.slice(1).split("=");
  return target === name && state ? new URLSearchParams(`s=${state}`).get("s") : null;
}

class Computed {
  constructor(lesson, name) {
    Object.assign(this, { lesson, name });
  }
  async open(linked) {
    return python.ask("open", this.name, (await lessonData(this.lesson, "figures"))[this.name], linked);
  }
  tell(message) {
    return python.ask("tell", this.name, message);
  }
  snapshot() {
    return python.ask("snapshot", this.name);
  }
}

// Stands in for Python with frames that the build recorded, for a figure that needs pandas or scikit-learn.
class Recorded {
  count = 0;

  constructor(lesson, name, controls) {
    Object.assign(this, { lesson, name, start: controls });
  }
  async open(linked) {
    Object.assign(this, await lessonData(this.lesson, this.name), { controls: structuredClone(this.start) });
    try {
      for (const [name, value] of Object.entries(JSON.parse(linked) ?? {})) this.set(name, value);
    } catch {
      this.controls = structuredClone(this.start);
    }
    this.answer({});
  }
  set(name, value) {
    if (!Number.isFinite(+value)) throw Error("Not a number");
    const nearer = (a, b) => (Math.abs(b - value) < Math.abs(a - value) ? b : a);
    this.controls[name].value = this.stops[name].reduce(nearer);
  }
  async tell({ sender, events }) {
    for (const [, , name, value] of events) this.set(name, value);
    queueMicrotask(() => this.answer({ [sender]: events.at(-1)[0] }));
  }
  answer(answered) {
    const controls = Object.entries(this.controls).map(([name, c]) => [name, { ...c, stops: this.stops[name] }]);
    const frame = this.frames[controls.map(([, { value, stops }]) => stops.indexOf(value))];
    const view = { ...frame, controls: Object.fromEntries(controls), answered, count: ++this.count };
    places.get(this.name).figure.receive("view", view);
  }
  snapshot() {
    return Object.fromEntries(Object.entries(this.controls).map(([name, { value }]) => [name, value]));
  }
}

// A figure's place on the page. It holds a still and idle controls until Python has opened the figure.
class Place {
  constructor(node, lesson) {
    const controls = JSON.parse(node.dataset.controls);
    this.node = node;
    this.source = new ("recorded" in node.dataset ? Recorded : Computed)(lesson, node.id, controls);
    this.figure = new Figure(element("div"), words, (message) => this.source.tell(message).catch((e) => this.fail(e)));
    this.figure.picture.addTool(words.link, async () => this.figure.picture.offer(await this.link()));
    this.figure.controls.show(controls);
    this.figure.controls.node.disabled = true;
    this.still = node.querySelector(".bv-picture");
    this.still.append(this.figure.controls.node);
    this.notice = element("p", { className: "bv-notice", role: "status" }, words.loading);
    node.append(this.notice);
  }

  async open() {
    try {
      await this.source.open(linkedState(this.node.id));
      if (this.still.isConnected) this.replaceStill();
    } catch (error) {
      this.fail(error);
    }
  }

  replaceStill() {
    const { picture, controls } = this.figure;
    picture.caption.before(controls.node);
    this.still.replaceWith(picture.element);
    this.notice.textContent = "";
    controls.node.disabled = false;
    this.node.classList.add("bv-live");
  }

  fail(error) {
    console.error(error);
    this.notice.textContent = words.failed;
    this.figure.sleep("");
  }

  async link() {
    this.figure.outbox.sendAll(); // a move that was painted ahead may not have left yet
    const state = encodeURIComponent(JSON.stringify(await this.source.snapshot()));
    return `${location.origin}${location.pathname}#${this.node.id}=${state}`;
  }
}

export function startFigures(lesson) {
  for (const node of document.querySelectorAll(".bv-figure[data-controls]")) places.set(node.id, new Place(node, lesson));
  const linked = () => places.get(location.hash.slice(1).split("=")[0]);
  const reveal = () => linked()?.node.scrollIntoView({ block: "center" });
  addEventListener("hashchange", () => (linked()?.open(), reveal()));
  reveal();
  for (const place of new Set([linked(), ...places.values()])) place?.open();
  return reveal;
}
