// Make corrections and take them back.

import { button, confirmed, toast } from "./controls.js";
import { count, h, refresh } from "./dom.js";
import { post, run } from "./service.js";

const DONE = { reject: "Rejected", withdraw: "Withdrew", forget: "Forgot", disable: "Disabled", add: "Added" };
const FAR_REACHING = { withdraw: "Withdraw", forget: "Forget" };

/** Each correction is named by its `id`, or by its `action` and `arguments`. */
export async function undo(corrections) {
  let needsRun = false;
  for (const { id, ...typed } of corrections)
    needsRun = (await post("corrections/undo", id ? { id } : typed)).needs_run || needsRun;
  toast(h("span", needsRun ? "Undone. What a run has left out comes back with the next run." : "Undone."));
  refresh();
}

async function isAgreed(change) {
  const { hides } = await post("corrections/preview", change);
  const verb = FAR_REACHING[change.action];
  const extent = `${hides.is_exact ? "" : "at least "}${count(hides.facts, "fact")} and ${count(hides.sentences, "sentence")}`;
  const spared = hides.spared.map(({ name, qualifier }) => (qualifier ? `${name} (${qualifier})` : name));
  return confirmed(
    `${verb} ${change.arguments[0]}?`,
    verb,
    h("p", `This hides ${extent}.`, spared.length > 0 && ` It spares ${spared.join(", ")}.`),
    h(
      "ul.evidence",
      hides.examples.slice(0, 3).map((sentence) => h("li.note", sentence)),
    ),
  );
}

/** `entity` is the id of the subject, which tells it from its namesakes. */
export async function correct(action, values, entity) {
  const change = { action, arguments: values, entity };
  if (action in FAR_REACHING && !(await isAgreed(change))) return;
  const { corrections } = await post("corrections", change);
  const when = action === "add" ? " It applies from the next run." : "";
  toast(
    h("span", `${DONE[action]} ${values.join(" / ")}.${when}`),
    button("", "Undo", () => undo(corrections)),
  );
  refresh();
}

/** Nothing, where the service is read-only. */
export const correctButton = (label, ...change) =>
  run.may_edit && button(".quiet.correct", label, () => correct(...change));
