// Builds the page from nodes, never from markup: what a lock row says stays text.

/** @param {string} id */
export const byId = (id) => document.getElementById(id);

/** Control characters and direction marks are shown by their number. @param {unknown} text */
const printable = (text) =>
  String(text).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (mark) => `\\u${mark.codePointAt(0).toString(16).padStart(4, '0')}`);

/** @param {unknown[]} children Nodes, text and lists of them; null and false are left out. */
const nodes = (children) =>
  children.flat(Infinity).filter((child) => child != null && child !== false)
    .map((child) => (child instanceof Node ? child : printable(child)));

/** @param {string} spec A tag with classes, as in "span.tag.bad". @param {...unknown} children */
export function el(spec, ...children) {
  const [tag, ...classes] = spec.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...nodes(children));
  return node;
}

/**
 * Replaces a region's content if it has changed, and keeps the keyboard's place in it.
 * @param {string} id @param {...unknown} children
 */
export function fill(id, ...children) {
  const region = byId(id);
  const draft = el('div', children);
  if (draft.innerHTML === region.innerHTML) return;
  const focused = region.contains(document.activeElement) ? document.activeElement.dataset.key : undefined;
  region.replaceChildren(...draft.childNodes);
  if (focused) focusOn(region, focused);
}

/** @param {ParentNode} region @param {string} key */
export const focusOn = (region, key) => region.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({preventScroll: true});

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;

/** The two largest units since a time, as in "17d 3h". @param {string} since */
export function age(since) {
  const seconds = Math.max(0, Math.floor((Date.now() - Date.parse(since)) / 1000));
  const parts = [[seconds / 86400, 'd'], [seconds / 3600 % 24, 'h'], [seconds / 60 % 60, 'm'], [seconds % 60, 's']]
    .map(([amount, unit]) => [Math.floor(amount), unit]);
  const largest = parts.findIndex(([amount]) => amount > 0);
  return largest < 0 ? '0s' : parts.slice(largest, largest + 2).filter(([amount]) => amount > 0).map((part) => part.join('')).join(' ');
}

/** @param {string} time */
export const clock = (time) =>
  new Date(time).toLocaleString(undefined, {month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', second: '2-digit', hour12: false});
