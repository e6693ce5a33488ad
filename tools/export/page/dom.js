// Builds elements. Text always goes in as text, never as markup.

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (element === null) throw new Error(`The page has no #${id}.`);
  return element;
}

/**
 * @template {Element} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function byIdAs(id, kind) {
  const element = byId(id);
  if (!(element instanceof kind)) throw new Error(`#${id} is no ${kind.name}.`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {(Node | string)[]} children
 */
export function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes !== "") element.className = classes;
  element.append(...children);
  return element;
}

/**
 * Scrolls a pane, and never the page, as little as shows `element` with some room around it.
 * @param {HTMLElement} pane
 * @param {Element | null | undefined} element
 */
export function reveal(pane, element) {
  if (!element) return;
  const outer = pane.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  const room = Math.max(0, Math.min(60, (outer.height - inner.height) / 2));
  const below = inner.bottom + room - outer.bottom;
  const above = inner.top - room - outer.top;
  pane.scrollTop += Math.min(above, Math.max(0, below));
}

/**
 * A register's or a slot's contents. The leading zeros of a 64-bit value are fainter.
 * @param {string} digits
 * @param {{changed: boolean, blamed: boolean}} marks
 */
export function hexValue(digits, { changed, blamed }) {
  const zeros = digits.length > 8 ? (/^0*(?=.)/.exec(digits)?.[0] ?? "") : "";
  const value = make("span", "value", make("span", "zeros", zeros), digits.slice(zeros.length));
  value.classList.toggle("changed", changed && !blamed);
  value.classList.toggle("blamed", blamed);
  return value;
}
