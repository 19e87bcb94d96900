// Brings a page's figures to life, with the front end that Jupyter has too (figure.js).

import { EarlyFigure, SliderFrames } from "./early.js";
import { element, lessonData } from "./python.js";
import settings from "./settings.js";
import { Computed, Recorded } from "./sources.js";

const { words } = settings;
export const places = new Map();

// A link ends in #figure-3=STATE, where STATE is JSON: numbers and names, and never code.
function linkedState(name) {
  const [target, state] = location.hash.slice(1).split("=");
  return target === name && state ? new URLSearchParams(`s=${state}`).get("s") : null;
}

// A figure's place on the page. It holds a still and idle controls until it has frames, or Python.
export class Place {
  held = new Map(); // the latest news of each kind, while it is too early to show it
  isMoved = false; // since Python opened it
  isTouring = false; // see tour.js, which also sets the `frame` at which it has stopped
  hasFailed = false;

  // `carried` is what `carry` gave in another language.
  constructor(node, lesson, carried, packed) {
    const controls = JSON.parse(node.dataset.controls);
    Object.assign(this, { node, lesson, snapshot: carried?.snapshot ?? linkedState(node.id), frame: carried?.frame });
    const Source = "recorded" in node.dataset ? Recorded : Computed;
    this.source = new Source(lesson, node.id, (kind, message) => this.receive(kind, message), controls, packed);
    this.figure = new EarlyFigure(element("div"), words, (message) => this.send(message));
    this.figure.move = carried?.move ?? null;
    this.linker = this.figure.picture.addTool(words.link, async () => this.figure.picture.offer(await this.link()));
    this.linker.disabled = true;
    this.figure.controls.show(controls);
    this.figure.controls.node.disabled = true;
    this.still = node.querySelector(".bv-picture");
    this.still.append(this.figure.controls.node);
    this.notice = element("p", { className: "bv-notice", role: "status" }, words.loading);
    node.append(this.notice);
  }

  send(message) {
    this.isMoved ||= message.events.some(([, kind]) => kind !== "point");
    this.source.tell(message).catch((error) => this.fail(error));
    if (message.events.some(([, kind]) => kind === "drag")) this.onDrag?.(); // for handle.js, like `onLive`
  }

  receive(kind, message) {
    if (!this.figure.isLive) this.held.set(kind, message);
    else if (!this.isTouring) this.figure.receive(kind, message);
    else if (kind === "view") this.figure.outbox.acknowledge(message);
  }

  async loadFrames() {
    if (!("early" in this.node.dataset) || this.snapshot) return;
    const frames = await lessonData(this.lesson, this.node.id).catch(() => null); // Python will do as well
    if (!frames || this.figure.isLive || this.snapshot) return;
    this.figure.frames = new SliderFrames(frames);
    this.standIn(frames.base);
  }

  standIn(view) {
    const { frames, move } = this.figure;
    this.figure.standIn(frames && move ? frames.view(move[1]) : view);
    this.replaceStill();
    this.explain();
  }

  // Shows a snapshot, or with null the figure as its lesson made it.
  async open(snapshot) {
    this.snapshot = snapshot;
    try {
      await this.source.open(snapshot);
    } catch (error) {
      return this.fail(error);
    }
    if (this.figure.isLive || snapshot !== this.snapshot) return; // a later opening will finish this
    this.figure.goLive();
    for (const [kind, message] of this.held) this.receive(kind, message);
    this.replaceStill();
    this.explain();
    this.linker.disabled = false;
    this.node.classList.add("bv-live");
    this.onLive?.();
  }

  followLink() {
    Object.assign(this, { isTouring: false, frame: undefined });
    const figure = Object.assign(this.figure, { move: null, frames: null }); // they are of another state
    if (figure.painted && !figure.isLive) this.standIn(figure.painted);
    this.open(linkedState(this.node.id));
  }

  // Only once, since a slider that is moved in the page drops the reader's drag.
  replaceStill() {
    if (!this.still.isConnected) return;
    const { picture, controls } = this.figure;
    picture.caption.before(controls.node);
    this.still.replaceWith(picture.element);
    controls.node.disabled = false;
  }

  explain() {
    const { isLive, frames } = this.figure, isEarly = frames && !isLive;
    const waiting = isEarly ? words.early : words.loading, failed = isEarly ? words.early_only : words.failed;
    const text = this.hasFailed ? failed : isLive ? "" : waiting;
    if (this.notice.textContent !== text) this.notice.textContent = text;
  }

  fail(error) {
    console.error(error);
    this.hasFailed = true;
    this.explain();
    if (this.figure.isLive) this.figure.sleep("");
  }

  async presentSnapshot() {
    this.figure.outbox.sendAll(); // a move that was painted ahead may not have left yet
    return JSON.stringify(await this.source.snapshot());
  }

  async link() {
    return `${location.origin}${location.pathname}#${this.node.id}=${encodeURIComponent(await this.presentSnapshot())}`;
  }

  // What another edition needs to show the same, or null if the figure is as it started.
  async carry() {
    if (this.isTouring) return null;
    this.figure.outbox.sendAll();
    if (this.isMoved && !this.hasFailed) return { snapshot: await this.presentSnapshot() };
    const { snapshot, frame, figure } = this;
    return snapshot || figure.move ? { snapshot, frame, move: figure.move } : null;
  }
}

// `carried` has figures by name. Python starts loading when what `begun()` gives has settled.
export function startFigures(lesson, carried, begun = () => {}) {
  for (const node of document.querySelectorAll(".bv-figure[data-controls]")) {
    places.set(node.id, new Place(node, lesson, carried[node.id]));
  }
  const linked = () => places.get(location.hash.slice(1).split("=")[0]);
  const reveal = () => linked()?.node.scrollIntoView({ block: "center" });
  addEventListener("hashchange", () => {
    const place = linked();
    if (!place) return;
    place.followLink();
    reveal();
  });
  reveal();
  // Frames go first, as on a slow line Python's files would hold them up.
  Promise.allSettled([begun(), ...[...places.values()].map((place) => place.loadFrames())]).then(() => {
    for (const place of new Set([linked(), ...places.values()])) place?.open(place.snapshot);
  });
  return reveal;
}
