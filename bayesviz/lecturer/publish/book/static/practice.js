// The practice page: the reader chooses lessons, and gets their exercises mixed, with new numbers.

import { startKeeping } from "./keeping.js";
import { startMastery } from "./mastery.js";
import { nextOf } from "./mixing.js";
import { button, element, filled } from "./python.js";
import settings from "./settings.js";
import { PRACTICE, keysFrom, recall, remember, watch } from "./store.js";
import { VariantView, varyingExercises } from "./variant.js";

const { words } = settings;

// What is stored is { lessons, question }, for the next visit. Each open tab goes its own way.
const note = (changes) => remember(PRACTICE, { ...recall(PRACTICE), ...changes });

class Chooser {
  constructor(node, onChange) {
    Object.assign(this, { node, onChange, boxes: [...node.querySelectorAll("input")] });
    const choose = (isOn) => (this.boxes.forEach((box) => (box.checked = isOn)), this.changed());
    const buttons = [button(words.choose_all, () => choose(true)), button(words.choose_none, () => choose(false))];
    node.append(element("div", { className: "bv-actions" }, ...buttons));
    node.onchange = () => this.changed();
    this.restore();
    node.open = !recall(PRACTICE)?.question;
  }

  get lessons() {
    return this.boxes.filter((box) => box.checked).map((box) => box.value);
  }

  // Until the reader chooses, it is the lessons that they have worked on, or else the first.
  restore() {
    const stored = recall(PRACTICE)?.lessons;
    for (const box of this.boxes) box.checked = stored?.includes?.(box.value) ?? keysFrom(`bayesviz ${box.value} `).length > 0;
    if (!this.lessons.length) this.boxes[0].checked = true;
    this.draw();
  }

  changed() {
    note({ lessons: this.lessons });
    this.draw();
    this.onChange();
  }

  draw() {
    this.node.querySelector("summary").textContent = filled(words.chosen, { chosen: this.lessons.length, count: this.boxes.length });
  }
}

function startAsking(page, exercises) {
  const refresh = () => showMastery(chooser.lessons);
  const chooser = new Chooser(page.querySelector(".bv-chooser"), () => (view.request || (view.notice.textContent = ""), refresh()));
  const view = new VariantView({ heading: "h2", namesLesson: true, onChange: refresh });
  const showMastery = startMastery(page, exercises, (exercise) => {
    view.node.scrollIntoView({ block: "nearest", behavior: "instant" });
    ask({ exercise });
  });
  const next = Object.assign(button(words.begin, askNext), { className: "bv-go" });
  const again = Object.assign(button(words.another, () => view.request || ask(last)), { hidden: true });
  let last;

  async function ask(question, how = { takesFocus: true }) {
    const { lesson, name } = question.exercise, seed = await view.show(question.exercise, how);
    if (!seed) return;
    [last, next.textContent, again.hidden] = [question, words.next_question, false];
    note({ question: { lesson, name, seed } });
  }

  function askNext() {
    if (view.request) return; // the second click of a double click would skip a question
    const offered = exercises.filter(({ lesson }) => chooser.lessons.includes(lesson));
    chooser.node.open = !offered.length;
    if (offered.length) ask(nextOf(offered, last));
    else view.notice.textContent = words.choose_lesson;
  }

  page.querySelector(".bv-asking").append(view.node, element("div", { className: "bv-actions" }, next, again));
  refresh();
  watch(() => (recall(PRACTICE)?.lessons || last || chooser.restore(), refresh()));
  const open = recall(PRACTICE)?.question;
  const exercise = exercises.find(({ lesson, name }) => lesson === open?.lesson && name === open.name);
  if (exercise) ask({ exercise }, { seed: open.seed });
}

export function startPractice(page) {
  startKeeping(page.querySelector(".bv-keeping"));
  const asking = page.querySelector(".bv-asking");
  if (!asking) return;
  varyingExercises().then(
    (exercises) => startAsking(page, exercises),
    () => asking.append(element("p", { className: "bv-notice" }, words.no_exercises)),
  );
}
