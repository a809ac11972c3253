// The taxonomy, concept clusters and verbs. A store may have been built without some of them.

import { form } from "./controls.js";
import { go, h, link, number } from "./dom.js";
import { fold, listed, pagesOf } from "./lists.js";
import {
  card,
  chip,
  chips,
  evidence,
  heading,
  isSure,
  meter,
  note,
  patternText,
  table,
  tabs,
  triple,
} from "./parts.js";
import { get, run } from "./service.js";

const PAGE = 12;
const TABS = [
  ["Terms", link("concepts")],
  ["Statements", link("statements")],
];
const NEEDS = { senses: "concepts", similar: "concepts", triples: "triples", verbs: "triples" };
const isBuilt = (name) => !NEEDS[name] || run.built.includes(NEEDS[name]);
const fetched = async (name, parameters) => (isBuilt(name) ? (await get(name, parameters))[name] : []);
const termChips = (terms) => terms.length > 0 && chips(terms.map((term) => chip(term, link("concepts", { term }))));
const likeness = (cosine) => h("small", { title: "Similarity" }, cosine.toFixed(2));
const texts = (items) => items.map(({ text }) => text);

const list = (name, parameters, draw) =>
  isBuilt(name)
    ? listed(
        name,
        pagesOf(name, (after) => get(name, { ...parameters, limit: after ? 4 * PAGE : PAGE, after })),
        draw,
      )
    : null;

export const kindsOf = async ({ id }, limit) =>
  termChips(texts((await fetched("hypernyms", { entity: id, limit })).filter(isSure)));
export const similarTo = async (term) => termChips(texts(await fetched("similar", { term })).slice(0, 12));

/** `isMember` says that an item's `entity` is the item itself, rather than the term that was looked up. */
const ranked = (gauge, isMember) => (items) =>
  items.map(({ text, confidence, entity, path = [], evidence: sentences = [] }) => {
    const href = isMember && entity ? link("entity", { id: entity }) : link("concepts", { term: text });
    const line = [h("span.grows", h("a", { href }, text)), gauge(confidence)];
    if (!sentences.length) return h("div.row", h("div.line", line));
    return fold(
      path.join(),
      ".row",
      h("summary.line", line),
      note(path.join(" → ")),
      evidence(sentences, null, Infinity),
    );
  });

const statement = (found) =>
  h("article.fact", h("div.line", triple(found, found.verb), meter(found.confidence)), evidence(found.evidence));
const statementList = (parameters) => list("triples", parameters, (some) => some.map(statement));
const howToBuild = (extras) =>
  note(
    `This store has no ${extras.join(" or ")}. `,
    run.jobs
      ? ["Choose them under ", h("a", { href: link("documents") }, "Documents"), "."]
      : ["A run with ", h("code", extras.map((extra) => `--with ${extra}`).join(" ")), " builds them."],
  );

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
  const [broader, narrower, similar, senses, said] = await Promise.all([
    list("hypernyms", { term }, ranked(meter)),
    list("hyponyms", { term }, ranked(meter, true)),
    list("similar", { term }, ranked(likeness)),
    list("senses", { term }, (some) => some.map(sense)),
    statementList({ subject: term }),
  ]);
  const none = () => note("None were found.");
  return [
    h(
      "div.grid",
      card("Broader", broader ?? none()),
      card("Narrower", narrower ?? none()),
      similar && card("Similar", similar),
    ),
    senses && card("Senses", senses),
    said && card("Statements", said),
    h("a.onward", { href: link("entity", { name: term }) }, `Facts about ${term}`),
  ];
}

async function frequentVerbs() {
  const columns = [
    { name: "Verb", key: (v) => v.verb, cell: ({ verb }) => h("a", { href: link("statements", { verb }) }, verb) },
    { name: "Triples", numeric: true, key: (v) => v.facts, cell: (v) => number(v.facts) },
    { name: "Usual shape", cell: (v) => patternText(v.pattern) },
    { name: "Example", cell: (v) => h("span.note", v.examples[0]?.join(" / ")) },
  ];
  const verbs = await list("verbs", {}, (some) => table(columns, some));
  return verbs && card("Frequent verbs", note("Each could be a relation worth teaching."), verbs);
}

async function overview() {
  const missing = ["concepts", "triples"].filter((extra) => !run.built.includes(extra));
  return [await frequentVerbs(), missing.length > 0 && howToBuild(missing)];
}

export async function statements(given) {
  const slots = ["subject", "verb", "object"];
  const inputs = slots.map((slot) => h("input", { value: given[slot], maxlength: 200 }));
  const search = () => go("statements", Object.fromEntries(slots.map((slot, i) => [slot, inputs[i].value.trim()])));
  const fields = h(
    "div.fields",
    slots.map((slot, i) => h("label", slot[0].toUpperCase() + slot.slice(1), inputs[i])),
    h("button.primary", "Search"),
  );
  const results = async () =>
    slots.some((slot) => given[slot])
      ? card(null, (await statementList(given)) ?? note("No sentence says that."))
      : frequentVerbs();
  return [
    heading("Statements", "What the sentences say with any verb. Fill in one part or more."),
    tabs("Statements", ...TABS),
    isBuilt("triples") ? h("div.stack", form(".card.stack", search, fields), await results()) : howToBuild(["triples"]),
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
    tabs("Terms", ...TABS),
    h(
      "div.stack",
      h("form.search", { onsubmit: submit }, input, h("button.primary", "Look up")),
      await (term ? about(term) : overview()),
    ),
  ];
}
