// A page's start. Its text and stills are there already; this adds everything that moves.

import { startCells } from "./cells.js";
import { startDoor } from "./door.js";
import { places, startFigures } from "./figures.js";
import { startFolding } from "./folding.js";
import { startHandout } from "./handout.js";
import { languageLinks } from "./language.js";
import { pieceAt, placeInView, placeOf, scrollToPlace, sectionAt, takeArrival, withinSection } from "./place.js";
import { startPractice } from "./practice.js";
import { startPredictions } from "./predict.js";
import { startSlides } from "./slides.js";
import { LEFT_OFF, recall, remember } from "./store.js";
import { startTour } from "./tour.js";

const NOTING_DELAY = 300; // milliseconds
const bar = document.querySelector(".bv-bar"), door = document.querySelector(".bv-door");
const practice = document.querySelector(".bv-practice");
const arrival = takeArrival();
let slides, reveal;

function whereabouts() {
  if (arrival.isPending) return { place: arrival.place, slide: arrival.slide };
  const slide = slides?.here();
  return slide ? { place: placeOf(slide.block), slide: { step: slide.step } } : { place: placeInView() };
}

// Typesetting moves everything below it, so go there again afterwards, unless the reader has gone on.
function arrive() {
  const { slide } = arrival, place = (arrival.place &&= withinSection(arrival.place, arrival.section));
  // After a reload, or a step back, the browser knows better.
  let isWanted = Boolean(place) || performance.getEntriesByType("navigation")[0]?.type === "navigate";
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => (isWanted = false), { once: true });
  arrival.isPending = Boolean(place);
  if (place) scrollToPlace(place);
  addEventListener("load", async () => {
    await window.MathJax?.startup?.promise;
    arrival.isPending = false;
    if (place && slide) slides?.openAt(pieceAt(place), slide.step);
    else if (place && isWanted) scrollToPlace(place);
    else if (isWanted) document.querySelector(":target")?.scrollIntoView({ behavior: "instant" });
    reveal?.();
  });
}

function keepNotingPlace(lesson) {
  let timer, noted;
  function note() {
    clearTimeout(timer);
    timer = null;
    const view = `${scrollY} ${location.hash}`; // finding the place is slow, and most keys don't change it
    if (view === noted) return;
    noted = view;
    const { place } = whereabouts();
    remember(LEFT_OFF, { lesson, section: sectionAt(place), place });
  }
  for (const type of ["scroll", "keyup", "click"]) addEventListener(type, () => (timer ??= setTimeout(note, NOTING_DELAY)));
  addEventListener("pagehide", () => timer && note());
  if (recall(LEFT_OFF)?.lesson !== lesson) note(); // merely opening it again loses no place
}

if (bar) {
  const { lesson } = bar.dataset;
  reveal = startFigures(lesson, arrival.figures ?? {});
  slides = startSlides(bar);
  startHandout(bar);
  startFolding(bar);
  startPredictions(document.querySelector("article"));
  startCells(lesson, bar);
} else if (door) {
  startDoor(door);
  reveal = startFigures("index", arrival.figures ?? {}, () => startTour(places.get("figure-1")));
} else if (practice) {
  startPractice(practice);
}
arrive();
if (bar) keepNotingPlace(bar.dataset.lesson);
document.querySelector(".header-article-items__end")?.prepend(...languageLinks(whereabouts));
