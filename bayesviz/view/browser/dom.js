// Making and changing nodes. Text is always set as text, so a label is never read as markup.

const SVG = "http://www.w3.org/2000/svg";
const HTML_TAGS = ["div", "span", "button", "input", "select", "label", "fieldset", "style"];

export function create(tag, attributes = {}, ...children) {
  const node = HTML_TAGS.includes(tag) ? document.createElement(tag) : document.createElementNS(SVG, tag);
  assign(node, attributes);
  node.append(...children);
  return node;
}

export function assign(node, attributes) {
  const before = node.assigned ?? {};
  for (const name in before) if (!(name in attributes)) node.removeAttribute(name);
  for (const name in attributes) {
    if (before[name] !== attributes[name]) node.setAttribute(name, attributes[name]);
  }
  node.assigned = attributes;
}

// Even setting a property to the value that it has can cost a repaint.
export function update(node, properties) {
  for (const [name, value] of Object.entries(properties)) {
    if (String(node[name]) !== String(value)) node[name] = value;
  }
}

// Shows elements of the form [tag, attributes, text or children]. It changes only what differs,
// so the picture never blinks.
export function patch(parent, elements) {
  elements.forEach(([tag, attributes, content], index) => {
    let node = parent.children[index];
    if (node?.localName !== tag) {
      const fresh = create(tag);
      node ? node.replaceWith(fresh) : parent.append(fresh);
      node = fresh;
    }
    assign(node, attributes);
    if (Array.isArray(content)) patch(node, content);
    else if (node.textContent !== content) node.textContent = content;
  });
  while (parent.children.length > elements.length) parent.lastElementChild.remove();
}

// Not crypto.randomUUID, which a page without https lacks.
export const uniqueName = () => `bv-${Math.random().toString(36).slice(2)}`;
