// Make corrections, list them and take them back.

import { h, refresh, show } from "./dom.js";
import { post, run } from "./service.js";

const DONE = { reject: "Rejected", withdraw: "Withdrew", forget: "Forgot", disable: "Disabled", add: "Added" };
const SECONDS_SHOWN = 12;
let timer;

function toast(...content) {
  const element = document.getElementById("toast");
  show(element, content);
  clearTimeout(timer);
  timer = setTimeout(() => show(element), SECONDS_SHOWN * 1000);
}

export async function undo(corrections) {
  try {
    for (const correction of corrections) await post("corrections/undo", correction);
    toast("Undone.");
    refresh();
  } catch (error) {
    toast(error.message);
  }
}

export async function correct(action, values) {
  try {
    const { corrections } = await post("corrections", { action, arguments: values });
    const when = action === "add" ? " It applies from the next run." : "";
    const back = h("button", { onclick: () => undo(corrections) }, "Undo");
    toast(h("span", `${DONE[action]} ${values.join(" / ")}.${when}`), back);
    refresh();
  } catch (error) {
    toast(h("span", error.message));
  }
}

/** Nothing, where the service is read-only. */
export function correctButton(label, action, ...values) {
  return run.may_edit && h("button.quiet.correct", { type: "button", onclick: () => correct(action, values) }, label);
}
