// Builds elements. Text only ever becomes a text node, so nobody's name can become markup.

const SVG = "http://www.w3.org/2000/svg";

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") element.classList.add(value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, rest);
}

/** h("a.button", { href }, "text", child, [more]). Children that are null or false are left out. */
export const h = (selector, ...rest) => build((tag) => document.createElement(tag), selector, rest);
export const svg = (selector, ...rest) => build((tag) => document.createElementNS(SVG, tag), selector, rest);

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

/** Like `fill`, but leaves the element alone while `key` is the same, and keeps the keyboard's place in it. */
export function update(element, key, children) {
  const text = JSON.stringify(key);
  if (element.shown === text) return;
  element.shown = text;
  const controls = () => [...element.querySelectorAll("a, button, input")];
  const focused = controls().indexOf(document.activeElement);
  fill(element, children());
  if (focused < 0) return;
  const usable = [controls()[focused], ...controls()].find((control) => control && !control.disabled);
  (usable ?? element.closest("[tabindex]"))?.focus({ preventScroll: true });
}

/** While the promise that `action` returned is pending, the button takes no second click. */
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

export const closeDialogs = () => document.querySelectorAll("dialog").forEach((box) => box.close());

/** Shows a modal dialog, and removes it when it closes. `content` is given the function that closes it. */
export function dialog(title, content) {
  const box = h("dialog", { "aria-label": title, onclose: () => box.remove() });
  box.addEventListener("click", (event) => event.target === box && box.close());
  box.append(h("div", h("h2", title), content(() => box.close())));
  document.body.append(box);
  box.showModal();
}

/** A link to hand to someone, with a button that copies it. */
export function shareable(label, url) {
  const field = h("input", { readonly: true, value: url, "aria-label": label, onfocus: () => field.select() });
  const copy = button("Copy", async () => {
    field.select();
    // The clipboard API is missing on a plain http:// address, which is what a LAN has.
    if (!document.execCommand("copy")) await navigator.clipboard?.writeText(url);
    copy.textContent = "Copied";
    copy.focus();
  });
  return h("div.share", field, copy);
}
