// The taxonomy, concept clusters and verbs. A store may have been built without some of them.

import { go, h, link, number } from "./dom.js";
import { badge, card, chip, chips, evidence, heading, isSure, meter, note, patternText, table } from "./parts.js";
import { get, run } from "./service.js";

const NEEDS = { senses: "concepts", similar: "concepts", triples: "triples", verbs: "triples" };
const isBuilt = (name) => !NEEDS[name] || run.built.includes(NEEDS[name]);
const fetched = async (name, parameters) => (isBuilt(name) ? (await get(name, parameters))[name] : []);
const termChips = (terms) => terms.length > 0 && chips(terms.map((term) => chip(term, link("concepts", { term }))));
const likeness = (cosine) => h("small", { title: "Similarity" }, cosine.toFixed(2));
const texts = (items) => items.map(({ text }) => text);

export const kindsOf = async (term, limit) =>
  termChips(texts((await fetched("hypernyms", { term, limit })).filter(isSure)));
export const similarTo = async (term) => termChips(texts(await fetched("similar", { term })).slice(0, 12));

function ranked(items, gauge = meter) {
  const row = ({ text, confidence, path = [], evidence: sentences = [] }) => {
    const line = [h("span.grows", h("a", { href: link("concepts", { term: text }) }, text)), gauge(confidence)];
    if (!sentences.length) return h("div.row", h("div.line", line));
    return h("details.row", h("summary.line", line), note(path.join(" → ")), evidence(sentences, null, Infinity));
  };
  return items.length ? items.map(row) : note("None were found.");
}

function statement({ subject, verb, object, confidence, evidence: sentences }) {
  const triple = h("p.triple", subject, " ", badge(verb), " ", h("strong", object));
  return h("article.fact", h("div.line", triple, meter(confidence)), evidence(sentences));
}

function sense({ name, members, templates, confidence }) {
  const contexts = templates.length > 0 && note("Typical contexts: ", templates.join(" · "));
  return h(
    "article.fact",
    h("div.line", h("strong.grows", name || "unnamed"), likeness(confidence)),
    termChips(members),
    contexts,
  );
}

async function about(term) {
  const names = ["hypernyms", "hyponyms", "similar", "senses"];
  const [broader, narrower, similar, senses] = await Promise.all(
    names.map((name) => fetched(name, { term, limit: 12 })),
  );
  const statements = await fetched("triples", { subject: term, limit: 6 });
  return [
    h(
      "div.grid",
      card("Broader", ranked(broader)),
      card("Narrower", ranked(narrower)),
      similar.length > 0 && card("Similar", ranked(similar, likeness)),
    ),
    senses.length > 0 && card("Senses", senses.map(sense)),
    statements.length > 0 && card("Statements", statements.map(statement)),
    h("a.onward", { href: link("entity", { name: term }) }, `Facts about ${term}`),
  ];
}

async function overview() {
  const verbs = await fetched("verbs", { limit: 25 });
  const columns = [
    { name: "Verb", key: (v) => v.verb },
    { name: "Triples", numeric: true, key: (v) => v.facts, cell: (v) => number(v.facts) },
    { name: "Usual shape", cell: (v) => patternText(v.pattern) },
    { name: "Example", cell: (v) => h("span.note", v.examples[0]?.join(" / ")) },
  ];
  const missing = ["concepts", "triples"].filter((extra) => !run.built.includes(extra));
  const options = h("code", missing.map((extra) => `--with ${extra}`).join(" "));
  return [
    verbs.length > 0 && card("Frequent verbs", note("Each could be a relation worth teaching."), table(columns, verbs)),
    missing.length > 0 && note(`This store has no ${missing.join(" or ")}. A run with `, options, " builds them."),
  ];
}

export async function concepts({ term = "" }) {
  const input = h("input", {
    value: term,
    maxlength: 200,
    placeholder: "A term, such as composer",
    "aria-label": "Term",
    "data-search": true,
  });
  const submit = (event) => {
    event.preventDefault();
    go("concepts", { term: input.value.trim() });
  };
  return [
    heading(term || "Concepts", "What a term is a kind of, what kinds it has, and what is like it."),
    h(
      "div.stack",
      h("form.search", { onsubmit: submit }, input, h("button.primary", "Look up")),
      await (term ? about(term) : overview()),
    ),
  ];
}
