// The view of the corrections in force.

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

function form() {
  const fields = h("div.fields");
  const options = Object.entries(ACTIONS).map(([action, [label]]) => h("option", { value: action }, label));
  const draw = () =>
    show(
      fields,
      ACTIONS[choice.value][1].map((name) => h("label", name, h("input", { required: true }))),
    );
  const choice = h("select", { onchange: draw }, options);
  const submit = (event) => {
    event.preventDefault();
    correct(
      choice.value,
      [...fields.querySelectorAll("input")].map((input) => input.value.trim()),
    );
  };
  draw();
  return h("form.fields", { onsubmit: submit }, h("label", "Correction", choice), fields, h("button.primary", "Apply"));
}

export async function corrections() {
  const made = (await get("corrections")).corrections.toReversed();
  const what = ({ action, arguments: values }) =>
    ["add", "disable"].includes(action) ? [`${values[0]} `, patternText(values[1])] : values.join(" / ");
  const columns = [
    { name: "Action", cell: ({ action }) => badge(action) },
    { name: "What", cell: what },
    { name: "", numeric: true, cell: (one) => h("button.quiet", { onclick: () => undo([one]) }, "Undo") },
  ];
  return [
    heading("Corrections", "They take effect at once and outlast later runs. The store keeps them in corrections.txt."),
    card(null, form()),
    card("In force", made.length ? table(columns, made) : note("There are none yet.")),
  ];
}
