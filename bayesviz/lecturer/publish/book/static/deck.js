// Cuts a page into slides, by measuring it.
//
// A slide is a heading with one idea: a little prose, and at most one result, figure or answer. A block
// that is too tall gives its items, rows or lines as pieces. The page is measured at one fixed size
// (.bv-measuring in slides.css), so a slide has the same number on every screen.

import { element } from "./python.js";

// Heights are in em. A screen of 16:9 has room for 25, and a slide that has more is shown smaller.
const MOST_HEIGHT = 27;
const MOST_FOR_EXERCISE = 33; // which is of no use without its question
const MOST_PROSE = 15; // after this a new paragraph starts a new slide
const TALLEST_PIECE = 22;
const GAP = 0.6; // between two blocks

const HEADINGS = "h1, h2, h3, h4, h5, h6";
const DIVISIBLE = "ul, ol, li, dl, blockquote, details, table, tbody, pre, div:not(.math, .bv-figure, .bv-derivation)";
const REPEATED = "summary, thead, caption, colgroup, .bv-actions"; // on each slide of a divided block

function blocksOf(section) {
  return [...section.children].flatMap((node) => (node.matches("section") ? blocksOf(node) : [node]));
}

function hasContent(block) {
  if (block.matches("span:empty, .bv-bar, .bv-another, hr, script, style")) return false; // such a span is a link's target
  const isFolded = block.matches(".bv-cell:not(.bv-exercise)") && block.querySelector("details.bv-source");
  return !isFolded || block.querySelector(".bv-outputs > *");
}

// Pygments closes its spans at the end of each line, so only the pre's own text holds line breaks.
function wrapLines(pre) {
  if (pre.querySelector(".bv-pre-line")) return;
  const lines = [[]];
  for (const node of pre.childNodes) {
    for (const part of node instanceof Text ? node.data.split(/(?<=\n)/) : [node]) {
      lines.at(-1).push(part);
      if (part.endsWith?.("\n")) lines.push([]);
    }
  }
  pre.replaceChildren(...lines.map((parts) => element("span", { className: "bv-pre-line" }, ...parts)));
}

function piecesOf(node, heightOf) {
  if (heightOf(node) <= TALLEST_PIECE || !node.matches(DIVISIBLE) || node.matches(".bv-exercise")) return [node];
  if (node.matches("pre")) wrapLines(node);
  const hasOwnText = [...node.childNodes].some((child) => child instanceof Text && child.data.trim());
  const parts = [...node.children].filter((child) => !child.matches(REPEATED) && child.getClientRects().length);
  return hasOwnText || !parts.length ? [node] : parts.flatMap((part) => piecesOf(part, heightOf));
}

// A formula, a list, a table or a cell finishes the sentence before it.
const continues = (block) => block.matches("div, ul, ol, table") || /^\p{Ll}/u.test(block.textContent);
const isAskedAbout = (block) => block.matches("[data-figure-of]"); // it stays between its question and its answer
const isBesideFigure = (block) => block.matches("[data-figure-of]:not(:has(.bv-wide)) + .bv-exercise"); // see slides.css
const standsAlone = (block) => !isAskedAbout(block) && (block.matches("details") || block.querySelector(".bv-figure"));
const hasResult = (block) => !isAskedAbout(block) && block.querySelector(".bv-outputs > *, table");
const endsAnIdea = (block) => standsAlone(block) || block.matches(".bv-exercise") || hasResult(block);

function fill(blocks, heightOf) {
  const slides = [];
  let heading, slide;
  const start = () => slides.push((slide = { heading, pieces: [], height: heading ? heightOf(heading) + GAP : 0 }));

  for (const block of blocks) {
    if (block.matches(HEADINGS)) {
      heading = block;
      start(); // even if nothing follows it
      continue;
    }
    const pieces = piecesOf(block, heightOf);
    const isNewIdea = () => standsAlone(block) || (!continues(block) && slide.height + heightOf(block) > MOST_PROSE);
    if (!slide || (slide.pieces.length && isNewIdea())) start();
    const repeated = pieces[0] === block ? [] : [...block.querySelectorAll(REPEATED)];
    const extra = repeated.reduce((sum, node) => sum + heightOf(node), GAP);
    const most = block.matches(".bv-exercise") || isAskedAbout(block) ? MOST_FOR_EXERCISE : MOST_HEIGHT;
    slide.height += extra;
    for (const piece of pieces) {
      const height = isBesideFigure(block) ? -GAP : heightOf(piece) + (piece === block || piece.matches("tr, .bv-pre-line") ? 0 : GAP);
      if (slide.pieces.length && slide.height + height > most) {
        start();
        slide.height += extra;
      }
      slide.pieces.push(piece);
      slide.height += height;
    }
    if (endsAnIdea(block)) slide = null;
  }
  return slides;
}

// A derivation's slide comes again for each of its steps.
function withSteps(slide) {
  const steps = slide.pieces.flatMap((piece) => [...piece.querySelectorAll("template.bv-step")]);
  return [...steps.map((step) => ({ ...slide, step })), slide];
}

// Each slide is { heading, pieces }, and has a `step` if it shows a derivation in part.
export function slidesOf(article) {
  const closed = [...article.querySelectorAll("details:not([open], .bv-source, .bv-bar *, .bv-cell *, .bv-another *)")];
  for (const details of closed) details.open = true;
  article.classList.add("bv-measuring");
  const em = parseFloat(getComputedStyle(article).fontSize);
  const slides = fill(blocksOf(article).filter(hasContent), (node) => node.getBoundingClientRect().height / em);
  article.classList.remove("bv-measuring");
  for (const details of closed) details.open = false;
  return slides.flatMap(withSteps);
}
