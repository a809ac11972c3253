// Buttons that wait for the service, messages, questions to confirm, and the box for pasted text.

import { h, number, show } from "./dom.js";
import { visit } from "./visit.js";

const SECONDS_SHOWN = 12;
const LONGEST_TEXT = 20_000;
let timer;

export function toast(...content) {
  const element = document.getElementById("toast");
  show(element, content);
  clearTimeout(timer);
  timer = setTimeout(() => show(element), SECONDS_SHOWN * 1000);
}

/** The second click of a double click is dropped, since by then another button may have moved under the pointer. */
export function button(selector, label, work) {
  const element = h(`button${selector}`, { type: "button", onclick: press }, label);
  async function press({ detail }) {
    if (detail > 1 || element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await work(element);
    } catch (error) {
      toast(h("span", error.message));
    }
    element.ariaBusy = null;
  }
  return element;
}

/** A form whose failure is shown at its end. */
export function form(selector, work, ...content) {
  const trouble = h("div.problem", { role: "alert" });
  const element = h(`form${selector}`, { onsubmit: submit }, content, trouble);
  async function submit(event) {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    show(trouble);
    try {
      await work();
    } catch (error) {
      show(trouble, error.message, error.near?.length > 0 && ` Near matches: ${error.near.join("; ")}.`);
    }
    element.ariaBusy = null;
  }
  return element;
}

export function confirmed(title, verb, ...content) {
  const choices = h(
    "form.actions",
    { method: "dialog" },
    h("button.danger", { value: "yes" }, verb),
    h("button", { autofocus: true }, "Cancel"),
  );
  const dialog = h("dialog.card", { "aria-label": title }, h("div.stack", h("h2", title), content, choices));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }),
  );
}

/** The text outlasts a change of view, however long it is. `read` refuses one that the service would. */
export function pastedText(initial, attributes) {
  const { memory } = visit;
  const area = h("textarea", { ...attributes, "data-search": true }, memory.text ?? initial);
  area.addEventListener("input", () => (memory.text = area.value));
  function read() {
    const length = [...area.value].length;
    if (length > LONGEST_TEXT)
      throw new Error(
        `The text has ${number(length)} characters, and the limit is ${number(LONGEST_TEXT)}. Take it a part at a time.`,
      );
    return area.value.toWellFormed();
  }
  return { area, read };
}
