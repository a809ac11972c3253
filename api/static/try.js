// Try a pattern, or the store's patterns, on pasted text.

import { button, pastedText } from "./controls.js";
import { debounce, h, remember, show, spoken } from "./dom.js";
import { correct } from "./editing.js";
import { card, heading, meter, note, patternLink, patternText, sentence, table, triple } from "./parts.js";
import { post, run } from "./service.js";
import { visit } from "./visit.js";

const SAMPLE =
  "Yara Mensah (born 4 May 1961) is a Ghanaian architect and writer. Born in Kumasi, she founded Adinkra Studio in 1994.";
const LONGEST_IN_ADDRESS = 2000;
const LANGUAGE = [
  ["<NAME> <ANSWER>", "The subject and the answer: names, unless a kind is given."],
  ["<ANSWER:DATE>", "A slot of a kind: NAME, NP, DATE or NUMBER."],
  ["born in", "Words, in any of their forms. Articles and the “was” of “was born” may be left out."],
  ["NP:capital", "A noun phrase with this head."],
  ["VERB PREP ADJ DET PRON CONJ", "Any word of that class."],
  ["*", "Up to ten symbols, never across a verb."],
  ["|", "The start or end of a line."],
];

function symbol({ term, text, refers_to }, insert) {
  const isChunk = /^[A-Z]/.test(term);
  const behind = isChunk && h("small", text, refers_to && refers_to !== text && ` → ${refers_to}`);
  const attributes = { type: "button", title: "Add to the pattern", onclick: () => insert(term) };
  return h(`button.symbol.${isChunk ? term.split(":")[0].toLowerCase() : ""}`, attributes, h("code", term), behind);
}

function match(found) {
  const {
    relation,
    confidence,
    evidence: [item],
  } = found;
  const line = h("div.line", triple(found), confidence !== null && meter(confidence));
  const origin = h("div.origin", patternLink(relation, item.pattern));
  return h("article.fact", line, h("ul.evidence", h("li", sentence(item), origin)));
}

function problem(error, pattern) {
  const characters = [...pattern];
  const rest = error.column == null ? null : /^(\S*)(.*)$/s.exec(characters.slice(error.column).join(""));
  const place = rest && h("code", characters.slice(0, error.column).join(""), h("mark", rest[1]), rest[2]);
  return [h("p", error.message.split("\n")[0]), place];
}

export async function trial(given) {
  const relations = run.relations.map(({ name }) =>
    h("option", { value: name, selected: name === given.relation }, spoken(name)),
  );
  const text = pastedText(given.text ?? SAMPLE, { rows: 4 });
  const fields = {
    pattern: h("input.code", {
      value: given.pattern,
      maxlength: 300,
      spellcheck: "false",
      autocapitalize: "off",
      autocomplete: "off",
      placeholder: "Empty: all of the store's patterns",
      "aria-describedby": "problem",
    }),
    relation: h("select", h("option", { value: "" }, "any"), relations),
    title: h("input", { value: given.title, maxlength: 300, placeholder: "Optional" }),
  };
  const trouble = h("div.problem", { id: "problem", role: "alert" });
  const waiting = card(null, note("Loading the text reader. The first try on a machine can take a minute."));
  const results = h("div.stack", waiting);
  const understood = h("p.note");
  const add = button("", "Add this pattern", () => {
    const missing = [fields.pattern, fields.relation].find(({ value }) => !value.trim());
    if (!missing) return correct("add", [fields.relation.value, fields.pattern.value]);
    show(trouble, missing === fields.pattern ? "Write the pattern first." : "Choose the relation to add it to.");
    missing.focus();
  });
  const values = () => Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, field.value]));
  const send = async (request) => post("try", { ...request, text: text.read() });
  let latest = 0;

  function insert(term) {
    fields.pattern.value = `${fields.pattern.value} ${term}`.trim();
    changed();
  }

  async function update() {
    const request = values();
    const turn = ++latest;
    const reply = await send(request).catch((error) => ({ error }));
    if (turn !== latest) return;
    waiting.remove();
    fields.pattern.ariaInvalid = String(reply.error?.column != null);
    add.textContent = request.relation ? `Add to ${spoken(request.relation)}` : "Add this pattern";
    show(
      understood,
      reply.pattern && reply.pattern !== request.pattern.trim() && ["Read as ", patternText(reply.pattern)],
    );
    show(trouble, reply.error && problem(reply.error, request.pattern));
    if (reply.error) return results.classList.add("stale");
    const lines = reply.lines.map((line) =>
      h(
        "li",
        line.map((one) => symbol(one, insert)),
      ),
    );
    const matches = reply.matches.length
      ? reply.matches.map(match)
      : note("Compare the pattern with the symbols above.");
    results.classList.remove("stale");
    show(
      results,
      card("What patterns see", lines.length ? h("ol.view", lines) : note("There is no text.")),
      card(`Matches (${reply.matches.length})`, matches),
    );
  }

  const later = debounce(() => {
    if (!results.isConnected) return;
    remember("try", { ...values(), text: text.area.value.length <= LONGEST_IN_ADDRESS ? text.area.value : "" });
    update();
  }, 150);
  const { memory } = visit;
  for (const [name, value] of Object.entries(memory.fields ?? {})) fields[name].value = value;

  function changed() {
    memory.fields = values();
    later();
  }

  update();
  const form = h(
    "form.card.stack",
    { oninput: changed, onsubmit: (event) => event.preventDefault() },
    h("label", "Text", text.area),
    h(
      "div.fields",
      h("label.wide", "Pattern", fields.pattern),
      h("label", "Relation", fields.relation),
      h("label", "Title of the text", fields.title),
      run.may_edit && add,
    ),
    understood,
    trouble,
  );
  const columns = [
    { name: "Write", cell: ([terms]) => patternText(terms) },
    { name: "To match", cell: ([, about]) => about },
  ];
  return [
    heading("Try a pattern", "Paste some text to see its symbols and what matches them. Nothing is stored."),
    h("div.stack", form, results, card("The pattern language", table(columns, LANGUAGE))),
  ];
}
