// The reader's progress as a file. Loading one adds to what this browser has.
//
// A file may come from anyone, so only known fields of known types are taken from it. It carries no output of Python's,
// since a page would show that as markup, and no result of code, since a page would run the code to redo it.

import { FORMAT, LEFT_OFF, keysFrom, read, recall, rememberAll } from "./store.js";
import { VARIANTS } from "./tries.js";

const KIND = "bayesviz progress";
const FILE_FORMAT = 1;
const MOST_BYTES = 20_000_000; // more than a browser's storage can give
const MOST_LINES = 500; // of one answer, each of which gets a field
const STARTS = ["bayesviz ", VARIANTS]; // of records' keys
// LaTeX that MathLive makes links and styles of, or that can spell such a command.
const MARKUP = /\\+(?=(href|html[A-Z][a-z]*|class|cssId|style|bbox|enclose|csname)(?![a-zA-Z]))|\^(?=\^)/g;

// Its message is the name of what to tell the reader.
export class Refusal extends Error {}

// A shape gives the part of a value that is wanted, or throws.
function only(isRight) {
  return (value) => {
    if (!isRight(value)) throw new Refusal("file_damaged");
    return value;
  };
}
const object = only((value) => value?.constructor === Object);
const text = only((value) => typeof value === "string");
const number = only((value) => Number.isFinite(value) && value >= 0);
const count = only((value) => Number.isSafeInteger(value) && value >= 0);
const oneOf = (...values) => only((value) => values.includes(value));
const optional = (shape) => (value) => (value === undefined ? value : shape(value));
const listOf = (shape, most = Infinity) => (value) => only((list) => Array.isArray(list) && list.length <= most)(value).map(shape);
const fields = (shapes) => (value) => {
  const entries = Object.entries(shapes).map(([name, shape]) => [name, shape(object(value)[name])]);
  return Object.fromEntries(entries.filter(([, part]) => part !== undefined));
};

const latex = (value) => text(value).replace(MARKUP, " ");
const status = oneOf("correct", "wrong", "unclear", "unfinished", "unattempted", "error", "");
const typed = fields({ texts: listOf(latex, MOST_LINES), hints: optional(count) });
const input = (value) => [(Array.isArray(value?.[0]) ? listOf(latex) : latex)(value?.[0]), count(value[1])];
const result = optional(fields({ input, status }));
const record = fields({
  status: optional(status),
  way: optional(oneOf("code", "typed")),
  code: optional(text),
  codeEarlier: optional(listOf(fields({ work: text }))),
  typed: optional(typed),
  typedResult: result,
  typedEarlier: optional(listOf(fields({ work: typed, result }))),
  numbers: optional(text),
  drawn: optional(count),
  first: optional(fields({ outcome: oneOf("right", "wrong", "helped"), at: count })),
  variant: optional(count),
});
const cell = only((value) => typeof value === "string" && /^cell-\d+$/.test(value));
const place = fields({ cell, piece: optional(count), of: optional(count), down: optional(number), gap: optional(number) });
const leftOff = optional(fields({ lesson: text, section: count, place: optional(place) }));
const key = only((value) => STARTS.some((start) => value.startsWith(start)));

// What is damaged in this browser must not spoil the file.
function ifSound(shape, value) {
  try {
    return shape(value);
  } catch {}
}

export function progressAsText() {
  const work = STARTS.flatMap(keysFrom).sort().map((key) => [key, ifSound(record, read(key))]);
  const contents = { leftOff: ifSound(leftOff, recall(LEFT_OFF)), work: Object.fromEntries(work) };
  return JSON.stringify({ kind: KIND, format: FILE_FORMAT, ...contents });
}

async function contentsOf(file) {
  if (file.size > MOST_BYTES) throw new Refusal("file_huge");
  const whole = await file.text().catch(() => "");
  const contents = ifSound(JSON.parse, whole);
  if (contents?.kind !== KIND) throw new Refusal(whole.slice(0, 100).includes(KIND) ? "file_damaged" : "file_wrong");
  if (count(contents.format) > FILE_FORMAT) throw new Refusal("file_newer");
  const work = Object.entries(object(contents.work)).map(([name, value]) => [key(name), record(value)]);
  return { work, leftOff: leftOff(contents.leftOff) };
}

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

// Work that is on the page stays there. Other work goes where Bring back my work finds it.
function mergedWay(name, mine, theirs) {
  const [resultName, earlierName] = [`${name}Result`, `${name}Earlier`];
  const shown = mine[name] === undefined && theirs[name] !== undefined ? theirs : mine;
  const earlier = [...(mine[earlierName] ?? [])];
  const known = new Set([shown[name], ...earlier.map(({ work }) => work)].map((work) => JSON.stringify(work)));
  for (const one of [...(theirs[earlierName] ?? []), { work: theirs[name], result: theirs[resultName] }]) {
    if (one.work !== undefined && !known.has(JSON.stringify(one.work))) earlier.push(one);
    known.add(JSON.stringify(one.work));
  }
  return { [name]: shown[name], [resultName]: shown[resultName], [earlierName]: earlier.length ? earlier : mine[earlierName] };
}

function merged(mine, theirs) {
  const both = { ...mine };
  for (const [name, value] of Object.entries(theirs)) both[name] ??= value;
  if (theirs.status === "correct") both.status = "correct";
  if (theirs.first?.at < mine.first?.at) both.first = theirs.first;
  if (mine.typed !== undefined) both.way = mine.way;
  return { ...both, ...mergedWay("code", mine, theirs), ...mergedWay("typed", mine, theirs) };
}

// Whether the file had anything new. If it throws a Refusal, nothing has changed.
export async function loadProgress(file) {
  const contents = await contentsOf(file), changes = new Map();
  for (const [key, theirs] of contents.work) {
    const mine = read(key), both = merged(mine, theirs);
    if (!same(mine, both)) changes.set(key, { ...both, format: FORMAT });
  }
  if (contents.leftOff && !recall(LEFT_OFF)) changes.set(LEFT_OFF, contents.leftOff);
  if (!rememberAll(changes)) throw new Refusal("file_unstored");
  return changes.size > 0;
}
