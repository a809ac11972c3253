// The taxonomy, concept clusters and verbs. A store may have been built without some of them.

import { bars } from "./charts.js";
import { go, h, link } from "./dom.js";
import { card, chip, chips, heading, meter, note } from "./parts.js";
import { get } from "./service.js";

const fetched = (name, parameters) => get(name, parameters).then((reply) => reply[name], () => []);
const termChips = (terms) => terms.length > 0 && chips(terms.map((term) => chip(term, link("concepts", { term }))));
const texts = (items) => items.map(({ text }) => text);

export const kindsOf = async (term, limit) => termChips(texts(await fetched("hypernyms", { term, limit })));
export const similarTo = async (term) => termChips(texts(await fetched("similar", { term })).slice(0, 12));

function ranked(items) {
  const row = ({ text, confidence }) =>
    h("li.line", h("a.grows", { href: link("concepts", { term: text }) }, text), meter(confidence));
  return items.length ? h("ul.ranked", items.map(row)) : note("None were found.");
}

function sense({ name, members, templates, confidence }) {
  const contexts = templates.length > 0 && note("Typical contexts: ", templates.join(" · "));
  return h("article.fact", h("div.line", h("strong.grows", name || "unnamed"), meter(confidence)), termChips(members), contexts);
}

async function about(term) {
  const names = ["hypernyms", "hyponyms", "similar", "senses"];
  const [broader, narrower, similar, senses] = await Promise.all(names.map((name) => fetched(name, { term, limit: 12 })));
  return [
    h("div.grid", card("Broader", ranked(broader)), card("Narrower", ranked(narrower)), similar.length > 0 && card("Similar", ranked(similar))),
    senses.length > 0 && card("Senses", senses.map(sense)),
    h("a.onward", { href: link("entity", { name: term }) }, `Facts about ${term}`),
  ];
}

async function verbs() {
  const found = (await fetched("verbs")).slice(0, 20);
  const rows = found.map(({ verb, facts }) => ({ label: verb, value: facts }));
  return found.length > 0 && card("Frequent verbs", note("Each could be a relation worth teaching."), bars(rows));
}

export async function concepts({ term = "" }) {
  const input = h("input", { value: term, maxlength: 200, placeholder: "A term, such as composer", "aria-label": "Term", "data-search": true });
  const submit = (event) => {
    event.preventDefault();
    go("concepts", { term: input.value.trim() });
  };
  return [
    heading(term || "Concepts", "What a term is a kind of, what kinds it has, and what is like it."),
    h("div.stack", h("form.search", { onsubmit: submit }, input, h("button.primary", "Look up")), await (term ? about(term) : verbs())),
  ];
}
