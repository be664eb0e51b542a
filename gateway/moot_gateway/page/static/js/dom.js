// Builds elements. A string always becomes text, never markup.

export const byId = (id) => document.getElementById(id);

/** `h("p.hint", {title: "…"}, "text", child)`. Attributes are optional; empty children are skipped. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...rest.flat(Infinity).filter(Boolean));
  return element;
}

const drawn = new WeakMap();

/**
 * Makes `parent` hold one child for each `[key, data, build]`. Only those whose data has changed are built
 * again, so focus, selection and open details survive in the others.
 */
export function sync(parent, entries) {
  const before = drawn.get(parent) ?? new Map();
  const after = new Map();
  for (const [key, data, build] of entries.filter(Boolean)) {
    const version = JSON.stringify(data);
    const kept = before.get(key);
    after.set(key, kept && kept.version === version ? kept : { version, element: build(data) });
  }
  const wanted = new Set([...after.values()].map(({ element }) => element));
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  [...wanted].forEach((element, at) => {
    if (parent.children[at] !== element) parent.insertBefore(element, parent.children[at] ?? null);
  });
  drawn.set(parent, after);
}

/** Shows the text in the element, or hides the element if there is none. */
export function say(element, text) {
  if (element.textContent !== (text || "")) element.textContent = text || "";
  element.hidden = !text;
}

/** A link that opens in a new tab, or just the label if the address is not a web page's. */
export function outward(address, label) {
  if (!/^https?:\/\//i.test(address ?? "")) return h("span", label);
  return h("a", { href: address, target: "_blank", rel: "noopener noreferrer nofollow" }, label);
}
