// A Python in a worker, started when it is first asked something, and the data that it needs.

export class Python {
  waiting = new Map();
  count = 0;

  // `onNews` gets what Python says without being asked.
  constructor({ needsAlgebra = false, onNews } = {}) {
    Object.assign(this, { needsAlgebra, onNews });
  }

  ask(...request) {
    this.worker ??= this.start();
    const id = ++this.count;
    this.worker.postMessage({ id, request: JSON.stringify(request), needsAlgebra: this.needsAlgebra });
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }

  start() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data: { id, reply, error, news } }) => {
      if (news) return this.onNews(...news);
      const { resolve, reject } = this.waiting.get(id);
      this.waiting.delete(id);
      error ? reject(Error(error)) : resolve(JSON.parse(reply));
    };
    worker.onerror = () => this.stop(Error("The worker did not start"));
    return worker;
  }

  stop(reason) {
    this.worker?.terminate();
    this.worker = null;
    for (const { reject } of this.waiting.values()) reject(reason);
    this.waiting.clear();
  }
}

const files = {};

export function lessonData(lesson, name) {
  return (files[`${lesson}-${name}`] ??= fetch(`data/${lesson}-${name}.bin`).then((response) => {
    if (!response.ok) throw Error(`${name}: ${response.status}`);
    return new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).json();
  }));
}

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const button = (text, onclick) => element("button", { type: "button", onclick }, text);

export const filled = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]);

export async function typeset(node) {
  if (!/\\[([]|\\begin/.test(node.textContent)) return; // MathJax restyles the whole page even for nothing
  await window.MathJax?.startup?.promise;
  await window.MathJax?.typesetPromise?.([node]);
}
