// Shows the page itself a slide at a time, so that its figures stay live and nothing is written twice.

import { typeset } from "./cells.js";
import { button, element } from "./python.js";
import settings from "./settings.js";

const { words } = settings;
const MOST_LETTERS = 520; // of prose on one slide
const KEYS = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 };

const widthOf = (text) => text.replace(/\s+/g, " ").replace(/\p{Script=Han}/gu, "xx").length;

function blocksOf(section) {
  return [...section.children].flatMap((node) => (node.matches("section") ? blocksOf(node) : [node]));
}

// A slide is a heading with one idea: a little prose, and at most one result, figure or answer.
function slidesOf(article) {
  const slides = [];
  let heading, slide;
  for (const block of blocksOf(article)) {
    if (block.matches("span[id]:empty, .bv-bar")) continue; // such a span is a link's target
    if (block.matches("h1, h2, h3")) {
      [heading, slide] = [block, null];
      continue;
    }
    const isCell = block.matches(".bv-cell");
    if (isCell && !block.matches(".bv-exercise") && !block.querySelector(".bv-outputs > *")) continue;
    const letters = block.matches("p, ul, ol") ? widthOf(block.innerText) : 0;
    const continues = block.matches(".math, ul, ol") || /^\p{Ll}/u.test(block.textContent);
    const isLarge = block.querySelector(".bv-figure, table") || block.matches("details");
    const isFull = slide && slide.letters + letters > MOST_LETTERS / (isCell ? 1.3 : 1);
    if (!slide || isLarge || (isFull && !continues)) slides.push((slide = { blocks: [heading], letters: 0 }));
    slide.blocks.push(block);
    slide.letters += letters;
    if (isCell || isLarge) slide = null;
  }
  // A derivation's slide comes again for each of its steps.
  return slides.flatMap(({ blocks }) => {
    const steps = [...blocks.at(-1).querySelectorAll("template.bv-step")];
    return [...steps.map((step) => ({ blocks, step })), { blocks }];
  });
}

export function startSlides(bar) {
  const article = document.querySelector("article"), counter = element("span", { role: "status" });
  let slides, current;

  function mark(block, isOn) {
    block.classList.toggle("bv-on", isOn);
    if (block.matches("details")) block.open = isOn; // to reach an answer's slide is to ask for it
  }

  function clear() {
    for (const block of article.querySelectorAll(".bv-on")) mark(block, false);
    article.querySelector(".bv-partial")?.remove();
  }

  function show(number) {
    clear();
    current = Math.min(Math.max(number, 0), slides.length - 1);
    const { blocks, step } = slides[current];
    for (const block of blocks) mark(block, true);
    if (step) {
      const partial = element("div", { className: "bv-partial" }, step.content.cloneNode(true));
      step.parentNode.prepend(partial);
      typeset(partial);
    }
    counter.textContent = `${current + 1} / ${slides.length}`;
    history.replaceState(null, "", `#slide-${current + 1}`);
    article.scrollTop = 0;
  }

  function open(number) {
    slides = slidesOf(article);
    const inView = slides.findIndex(({ blocks }) => blocks.at(-1).getBoundingClientRect().bottom > 0);
    document.body.classList.add("bv-slides");
    show(number ?? inView);
  }

  function close() {
    document.body.classList.remove("bv-slides");
    clear();
    history.replaceState(null, "", location.pathname);
    slides[current].blocks.at(-1).scrollIntoView({ block: "center" });
  }

  addEventListener("keydown", (event) => {
    if (!document.body.matches(".bv-slides") || event.defaultPrevented) return;
    const isOwnKey = event.target.matches(event.key === " " ? "input, select, textarea, button, summary" : "input, select, textarea");
    if (event.key === "Escape") close();
    else if (event.key in KEYS && (!isOwnKey || event.key.startsWith("Page"))) {
      event.preventDefault();
      event.stopPropagation(); // or the theme would turn to the next lesson
      show(current + KEYS[event.key]);
    }
  });

  const steps = [button(words.previous, () => show(current - 1)), counter, button(words.next, () => show(current + 1))];
  article.after(element("div", { className: "bv-steer" }, ...steps, button(words.close, close)));
  bar.append(button(words.slides, (event) => (event.target.blur(), open())));
  const [, number] = location.hash.match(/^#slide-(\d+)$/) ?? [];
  if (number) open(number - 1);
}
