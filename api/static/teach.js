// Start to teach a relation, or go back to one.

import { form } from "./controls.js";
import { go, h, link, number, percent, spoken } from "./dom.js";
import { card, heading, note, table } from "./parts.js";
import { get, post, put } from "./service.js";

const FIRST_ROWS = 4;
const GAP = /…|\.\.\.|<NAME>|\bX\b/;
const HINTS = [
  ["Danube", "Black Sea"],
  ["Nile", "Mediterranean Sea"],
];

const relationName = (typed) =>
  typed
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[^a-z0-9]+/g, "_")
    .replace(/^[^a-z]+|_$/g, "");

/** The question with a gap for its subject, which may be written as dots or be the subject of an example. */
function wording(typed, seeds) {
  const subject = GAP.test(typed) ? GAP : seeds.find((seed) => typed.includes(seed.subject))?.subject;
  if (typed && !subject) throw new Error("Write three dots in the question where the name goes, as in: Who leads ...?");
  return typed ? typed.replace(subject, "<NAME>") : null;
}

/** Pairs of boxes that grow as they fill. Two columns pasted from a spreadsheet fill as many as they need. */
function exampleRows(firstSubject) {
  const [inputs, element] = [[], h("div.examples", h("span.note", "Subject"), h("span.note", "Its answer"))];
  function grow(rows) {
    for (let row = inputs.length / 2; row < rows; row++)
      for (const [column, slot] of ["Subject", "Answer"].entries()) {
        const placeholder = !firstSubject && HINTS[row]?.[column];
        inputs.push(
          element.appendChild(h("input", { maxlength: 300, "aria-label": `${slot} ${row + 1}`, placeholder })),
        );
      }
  }
  const rowOf = (input) => inputs.indexOf(input) >> 1;
  element.addEventListener("input", ({ target }) => grow(rowOf(target) + 2));
  element.addEventListener("paste", (event) => {
    const lines = event.clipboardData
      .getData("text")
      .split(/\r?\n/)
      .filter((line) => line.includes("\t"));
    if (!lines.length) return;
    event.preventDefault();
    const first = rowOf(event.target);
    grow(first + lines.length + 1);
    lines.flatMap((line) => line.split("\t", 2)).forEach((text, i) => (inputs[2 * first + i].value = text));
  });
  grow(FIRST_ROWS);
  inputs[0].value = firstSubject ?? "";

  function read() {
    const seeds = [];
    for (let i = 0; i < inputs.length; i += 2) {
      const [subject, object] = [inputs[i], inputs[i + 1]].map(({ value }) => value.trim());
      if (subject && object) seeds.push({ subject, object });
      else if (object || (subject && subject !== firstSubject))
        throw new Error(`Example ${i / 2 + 1} needs both a subject and its answer.`);
    }
    return seeds;
  }
  return { element, read };
}

function newLesson(given) {
  const name = h("input", {
    value: given.name,
    required: true,
    maxlength: 50,
    placeholder: "mouth",
    "data-focus": true,
  });
  const question = h("input", { value: given.question, maxlength: 300, placeholder: "What does … flow into?" });
  const file = h("input", { type: "file" });
  const examples = exampleRows(given.subject);
  async function start() {
    const [seeds, [chosen]] = [examples.read(), file.files];
    const request = {
      name: relationName(name.value),
      inputs: ["."],
      seeds,
      question: wording(question.value.trim(), seeds),
    };
    if (!request.name) throw new Error("The name needs some letters from A to Z.");
    if (!(seeds.length || chosen || request.question)) throw new Error("Give a few examples, or the question.");
    if (chosen) await put("files", { path: (request.seed_file = `.seeds/${chosen.name}`), replace: true }, chosen);
    await post("teaching", request);
    go("lesson", { name: request.name });
  }
  return form(
    ".card.stack",
    start,
    h(
      "div.fields",
      h("label", "What to call it", name),
      h("label.wide", "How you would ask for it, with three dots for the name", question),
    ),
    h(
      "div",
      h("h2", "Examples that your documents state"),
      note("Five or ten are a good start. You can paste two columns from a spreadsheet."),
    ),
    examples.element,
    h("label", "Or a file of examples", file),
    h("div.actions", h("button.primary", "Start teaching")),
  );
}

export async function teach(given) {
  const [{ sessions }, { total }] = await Promise.all([get("teaching"), get("files", { limit: 1 })]);
  const columns = [
    { name: "Relation", cell: ({ name }) => h("a", { href: link("lesson", { name }) }, spoken(name)) },
    { name: "Verdicts", numeric: true, cell: (s) => number(s.verdicts) },
    { name: "Precision", numeric: true, cell: (s) => (s.precision === null ? "–" : percent(s.precision)) },
  ];
  const empty = card(
    "Add documents first",
    h(
      "div.stack",
      note("Harvest learns from the way they put things."),
      h("div.actions", h("a.button.primary", { href: link("documents") }, "Add documents")),
    ),
  );
  return [
    heading(
      "Teach a relation",
      "Give a few examples of what you want to find. Then say yes or no to what Harvest is unsure of.",
    ),
    h(
      `div.${sessions.length ? "columns" : "narrow"}`,
      total ? newLesson(given) : empty,
      sessions.length > 0 && h("aside", card("Go on with", table(columns, sessions))),
    ),
  ];
}
