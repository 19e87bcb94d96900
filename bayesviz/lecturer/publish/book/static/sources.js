// What answers a figure: Python, or frames that the build recorded. Each gives its news to `onNews(kind, message)`.

import { Python, lessonData } from "./python.js";

const listeners = new Map();
const python = new Python({ onNews: (name, kind, text) => listeners.get(name)(kind, JSON.parse(text)) });

export class Computed {
  // A variant's figure comes `packed`. A lesson's are in a file.
  constructor(lesson, name, onNews, _controls, packed) {
    Object.assign(this, { lesson, name, packed });
    listeners.set(name, onNews);
  }
  open(linked) {
    const figures = this.packed ? Promise.resolve({ [this.name]: this.packed }) : lessonData(this.lesson, "figures");
    return (this.opening = figures.then((packed) => python.ask("open", this.name, packed[this.name], linked)));
  }
  async ask(method, ...details) {
    await this.opening; // a move must not overtake the state that it starts from
    return python.ask(method, this.name, ...details);
  }
  tell(message) {
    return this.ask("tell", message);
  }
  snapshot() {
    return this.ask("snapshot");
  }
}

// Stands in for Python with frames that the build recorded, for a figure that needs pandas or scikit-learn.
export class Recorded {
  count = 0;

  constructor(lesson, name, onNews, controls) {
    Object.assign(this, { lesson, name, onNews, start: controls });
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
    this.onNews("view", view);
  }
  snapshot() {
    return Object.fromEntries(Object.entries(this.controls).map(([name, { value }]) => [name, value]));
  }
}
