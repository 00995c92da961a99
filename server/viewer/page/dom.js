// Everything on the page is built here, from nodes. No string is ever parsed as markup.

// Characters that would be invisible, or would reorder the text around them.
const deceptive = /[\0-\b\v\f\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)/g;

function spellOut(character) {
  return `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`;
}

export function visible(text) {
  return text.replace(deceptive, spellOut);
}

// element("p.a.b", children...). A child is a node, a string, a list of those, or false.
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  for (const child of children.flat()) {
    if (child) node.append(typeof child === "string" ? visible(child) : child);
  }
  return node;
}

export function button(selector, label, action) {
  return Object.assign(element(selector, label), { type: "button", onclick: action });
}

// The text, with each match of a global pattern replaced by what `replace` makes of it.
export function splice(text, pattern, replace) {
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(pattern)) {
    parts.push(text.slice(end, match.index), replace(match));
    end = match.index + match[0].length;
  }
  parts.push(text.slice(end));
  return parts;
}
