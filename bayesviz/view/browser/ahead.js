// The views that Python has drawn for one slider's other positions (see figure/ahead.py).

function withChanges(old, changes) {
  if (Array.isArray(changes)) return changes[0];
  const copy = Array.isArray(old) ? [...old] : { ...old };
  for (const key in changes) copy[key] = withChanges(old[key], changes[key]);
  return copy;
}

export class DrawnAhead {
  number = 0; // Python numbers each set of views

  add({ number, base, changes }) {
    if (number < this.number) return;
    if (number > this.number) Object.assign(this, { number, base: null, changes: new Map() });
    this.base ??= base;
    for (const [value, change] of changes) this.changes.set(value, change);
  }

  view(number, value) {
    const change = number === this.number && this.base && this.changes.get(value);
    return change ? withChanges(this.base, change) : null;
  }
}
