// Build elements. Strings only ever become text nodes, so nothing in a corpus can become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child != null && child !== false);

function builder(create) {
  return (selector, ...rest) => {
    const [tag, ...classes] = selector.split(".");
    const element = create(tag);
    element.classList.add(...classes.filter(Boolean));
    return fill(element, rest[0]?.constructor === Object ? rest.shift() : {}, rest);
  };
}

/** h("a.chip", {href}, "text", child): the attributes are optional; null and false children are left out. */
export const h = builder((tag) => document.createElement(tag));
export const svg = builder((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
export const show = (element, ...children) => element.replaceChildren(...present(children));

export function query(parameters) {
  const given = Object.entries(parameters)
    .flatMap(([name, values]) => [values].flat().map((value) => [name, value]))
    .filter(([, value]) => value != null && value !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

/** The address of a view. */
export const link = (view, parameters = {}) => `#/${view}${query(parameters)}`;
/** Keep the address up to date with a view that has changed by itself. */
export const remember = (view, parameters) => history.replaceState(history.state, "", link(view, parameters));
export const refresh = () => dispatchEvent(new Event("refresh"));

export function go(view, parameters) {
  if (location.hash === link(view, parameters)) refresh();
  else location.hash = link(view, parameters);
}

export function debounce(action, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

export const number = (value) => value.toLocaleString("en");
export const percent = (share) => `${Math.round(share * 100)}%`;
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const spoken = (name) => name.replaceAll("_", " ");
export const sum = (values) => Object.values(values).reduce((total, value) => total + value, 0);

export function size(bytes) {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 4);
  return `${number(Number((bytes / 1000 ** power).toPrecision(3)))} ${["bytes", "kB", "MB", "GB", "TB"][power]}`;
}
