// Builds elements. Text only ever becomes a text node, so nobody's name can become markup.

const SVG = "http://www.w3.org/2000/svg";
const shownKeys = new WeakMap(); // for each element that `update` has filled, the key that it shows

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") element.classList.add(value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, rest);
}

/** Makes an element, as in `h("a.button", { href }, "text", child, [more])`. Whatever is null or false is left out. */
export const h = (selector, ...rest) => build((tag) => document.createElement(tag), selector, rest);
export const svg = (selector, ...rest) => build((tag) => document.createElementNS(SVG, tag), selector, rest);

/** Replaces an element's children, which may be given as for `h`. */
export function fill(element, ...children) {
  shownKeys.delete(element);
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

/** Fills an element with `makeChildren()` unless `key` is the same as last time, and keeps the keyboard's place in it. */
export function update(element, key, makeChildren) {
  const text = JSON.stringify(key);
  if (shownKeys.get(element) === text) return;
  const controls = () => [...element.querySelectorAll("a, button, input")];
  const focused = controls().indexOf(document.activeElement);
  fill(element, makeChildren());
  shownKeys.set(element, text);
  if (focused < 0) return;
  const usable = [controls()[focused], ...controls()].find((control) => control && !control.disabled);
  (usable ?? element.closest("[tabindex]"))?.focus({ preventScroll: true });
}

/** Makes a button that takes no second click while the promise that `action` returned is pending. */
export function button(label, action, attributes = {}) {
  let busy = false;
  const onclick = async () => {
    if (busy) return;
    busy = true;
    try {
      await action();
    } finally {
      busy = false;
    }
  };
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** Makes a drop-down list. Each option is [value, label]. */
export function select(attributes, options, chosen) {
  return h("select", attributes, options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));
}

/** Makes a row of a list: a line of text, and a fainter one under it. */
export const entry = (head, detail) => h("span.entry", head, detail && h("small.dim", detail));

/** Makes a picture that stretches to fill its box. The shapes lie in a space of `width` by 100. */
export function plot(label, width, ...shapes) {
  return svg("svg.plot", { viewBox: `0 0 ${width} 100`, preserveAspectRatio: "none", role: "img", "aria-label": label }, shapes);
}

/** Shows a modal dialog, and removes it when it closes. */
export function dialog(title, content) {
  const onclick = (event) => {
    if (event.target === box) box.close(); // the click was on the backdrop
  };
  const box = h("dialog", { "aria-label": title, onclick, onclose: () => box.remove() }, h("div", h("h2", title), content));
  document.body.append(box);
  box.showModal();
}

export const closeDialogs = () => document.querySelectorAll("dialog").forEach((box) => box.close());
