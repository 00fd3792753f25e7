// Makes elements. A string always becomes a text node, never markup.

/** @typedef {Node | string | false | undefined} Child */

/**
 * @template {Element} E
 * @param {E} node @param {Record<string, string | number>} attributes @param {Child[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, String(value));
  }
  node.append(...children.filter((child) => child !== false && child !== undefined));
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string | number>} [attributes] @param {...Child} children
 */
export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string | number>} attributes @param {...Child} children
 */
export function shape(tag, attributes, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** @param {string} label @param {() => void} onClick @param {Record<string, string>} [attributes] */
export function button(label, onClick, attributes = {}) {
  const node = element('button', { type: 'button', ...attributes }, label);
  node.addEventListener('click', onClick);
  return node;
}

/** Terms and their texts; a term without a text is left out. @param {[string, Child][]} rows */
export function terms(rows) {
  const pairs = rows
    .filter(([, text]) => text)
    .map(([term, text]) => element('div', { 'data-term': term }, element('dt', {}, term), element('dd', {}, text)));
  return element('dl', {}, ...pairs);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** Has a screen reader say this. @param {string} text */
export function announce(text) {
  byId('announcement').textContent = text;
}
