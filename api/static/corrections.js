// The view of the corrections in force.

import { button, form } from "./controls.js";
import { h, show } from "./dom.js";
import { correct, undo } from "./editing.js";
import { badge, card, heading, note, patternText, table } from "./parts.js";
import { get } from "./service.js";

const ACTIONS = {
  withdraw: ["Withdraw a source", ["Document id, URL or site"]],
  forget: ["Forget a person", ["Full name"]],
  reject: ["Reject a fact", ["Subject", "Relation", "Object"]],
  disable: ["Disable a pattern", ["Relation", "Pattern"]],
  add: ["Add a pattern", ["Relation", "Pattern"]],
};

function correctionForm() {
  const fields = h("div.fields");
  const options = Object.entries(ACTIONS).map(([action, [label]]) => h("option", { value: action }, label));
  const draw = () =>
    show(
      fields,
      ACTIONS[choice.value][1].map((name) => h("label", name, h("input", { required: true }))),
    );
  const choice = h("select", { onchange: draw }, options);
  const submit = () =>
    correct(
      choice.value,
      [...fields.querySelectorAll("input")].map((input) => input.value.trim()),
    );
  draw();
  return form(
    ".stack",
    submit,
    h("div.fields", h("label", "Correction", choice), fields, h("button.primary", "Apply")),
  );
}

export async function corrections() {
  const { corrections: lines, trouble } = await get("corrections");
  const made = lines.toReversed();
  const what = ({ action, arguments: values, title }) =>
    ["add", "disable"].includes(action)
      ? [`${values[0]} `, patternText(values[1])]
      : [values.join(" / "), title && h("small", ` ${title}`)];
  const columns = [
    { name: "Action", cell: ({ action }) => badge(action) },
    { name: "What", cell: what },
    { name: "", numeric: true, cell: (one) => button(".quiet", "Undo", () => undo([one])) },
  ];
  return [
    heading("Corrections", "They take effect at once and outlast later runs. The store keeps them in corrections.txt."),
    trouble && card(null, h("p.problem", trouble)),
    card(null, correctionForm()),
    card("In force", made.length ? table(columns, made) : note("There are none yet.")),
  ];
}
