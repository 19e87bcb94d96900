// All that the book keeps in this browser, which may refuse to. Editions and tabs share it.
//
// The reader's work on a cell is a record. It has `status`, which stays "correct" once it is so, and `way`, the way
// of answering in use. For each way, "code" or "typed", it may have:
//   code          the work, if it differs from the cell's first state
//   codeResult    the last reply from Python, with the `input` and `language` that it was for
//   codeEarlier   what Start again has put aside, as a list of { work, result }
// tries.js says what the record of an exercise that varies has besides.

import settings from "./settings.js";

export const FORMAT = 2;
const MOST_STORED = 50_000; // letters of one output; a longer one is worked out again
const unstored = new Map(); // the records that the browser refused last as long as the page

// The editions of one book share these, and two books on one host do not.
const BOOK = new URL(`${settings.top}/`, import.meta.url).pathname;
export const LEFT_OFF = `bayesviz-left-off ${BOOK}`;
export const PRACTICE = `bayesviz-practice ${BOOK}`;

export const isRefused = () => unstored.size > 0;

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

// Whether it was stored.
export function remember(key, value, replacer) {
  try {
    localStorage.setItem(key, JSON.stringify(value, replacer));
    return true;
  } catch {
    return false;
  }
}

// Stores all of a Map, or else none of it.
export function rememberAll(values) {
  const before = new Map([...values.keys()].map((key) => [key, recall(key)])), done = [];
  for (const [key, value] of values) {
    if (!remember(key, value)) break;
    done.push(key);
  }
  if (done.length === values.size) return done.forEach((key) => unstored.delete(key)), true;
  for (const key of done.reverse()) before.get(key) === null ? localStorage.removeItem(key) : remember(key, before.get(key));
  return false;
}

export function read(key) {
  if (unstored.has(key)) return unstored.get(key);
  const record = recall(key) ?? {};
  return record.format ? record : upgraded(record);
}

// The first book kept { code, status, verdict }. It had a status only if that code had been run.
function upgraded({ code, status, verdict }) {
  if (typeof code !== "string") return {};
  const codeResult = status === undefined ? undefined : { input: [code], status, text: verdict };
  return { way: "code", code, status, codeResult };
}

// It starts from what is stored now, which another tab may have changed.
export function update(key, changes) {
  const before = read(key);
  const record = { ...before, ...changes, format: FORMAT };
  if (before.status === "correct") record.status = "correct";
  const outputsUpTo = (most) => (name, value) => (name === "html" && value?.length > most ? undefined : value);
  if (remember(key, record, outputsUpTo(MOST_STORED)) || remember(key, record, outputsUpTo(0))) unstored.delete(key);
  else unstored.set(key, record);
}

export function keysFrom(start) {
  const keys = new Set(unstored.keys());
  try {
    for (const key of Object.keys(localStorage)) keys.add(key);
  } catch {}
  return [...keys].filter((key) => key.startsWith(start));
}

// Calls back when another tab may have changed a record.
export function watch(onChange) {
  addEventListener("storage", onChange);
  addEventListener("pageshow", (event) => event.persisted && onChange());
}
