// What several views show: evidence, patterns, confidence, facts and tables.

import { count, h, link, percent, show, spoken } from "./dom.js";
import { correctButton } from "./editing.js";
import { fold } from "./lists.js";
import { run } from "./service.js";

export const card = (heading, ...content) => h("section.card", heading && h("h2", heading), content);
export const note = (...content) => h("p.note", content);
export const chips = (items) => h("div.chips", items);
export const chip = (text, href) => h("a.chip", { href }, text);
export const badge = (text, tone = "") => h(`span.badge.${tone}`, text);
export const isSure = ({ confidence }) => confidence >= run.threshold;
export const fullName = ({ name, qualifier }) => (qualifier ? `${name} (${qualifier})` : name);
export const entityLink = (id, text) => (id ? h("a", { href: link("entity", { id }) }, text) : text);
export const entityChip = (entity, href = link("entity", { id: entity.id })) =>
  h(
    "a.chip",
    { href },
    fullName(entity),
    !entity.qualifier && entity.description && h("small", ` ${entity.description}`),
  );
export const statusBadge = ({ status }) => (status && status !== "stated" ? [" ", badge(status, "fair")] : null);
export const figures = (items) =>
  h(
    "dl.figures",
    items.map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );

export function heading(title, about, ...trail) {
  return h("header.heading", trail.length > 0 && h("p.trail", trail), h("h1", title), about && h("p", about));
}

export function meter(share) {
  const tone = share >= 0.75 ? "sure" : share >= run.threshold ? "fair" : "unsure";
  const bar = h("span.track", h("span", { style: { width: percent(share) } }));
  return h(`span.meter.${tone}`, { title: "Confidence" }, bar, h("span.share", percent(share)));
}

export function patternText(text) {
  const kind = (term) =>
    term.startsWith("<NAME") ? "subject" : term.startsWith("<ANSWER") ? "object" : /^[A-Z*|]/.test(term) ? "kind" : "";
  return h(
    "code.pattern",
    text.split(" ").map((term, i) => [i > 0 && " ", h(`span.${kind(term)}`, term)]),
  );
}

export function patternLink(relation, text) {
  const known = run.relations.some(({ name }) => name === relation) && text.includes("<");
  return known ? h("a.plain", { href: link("pattern", { relation, text }) }, patternText(text)) : patternText(text);
}

/** The sentence of some evidence, with its slots marked. Offsets count code points, which JavaScript's strings do not. */
export function sentence(...items) {
  const characters = [...items[0].sentence];
  const slots = items.flatMap((item) =>
    ["subject", "object"].map((slot) => [item[`${slot}_start`], item[`${slot}_end`], slot]),
  );
  const pieces = [];
  let at = 0;
  for (const [start, end, slot] of slots.sort((a, b) => a[0] - b[0])) {
    if (end <= Math.max(start, at)) continue;
    pieces.push(characters.slice(at, start).join(""));
    pieces.push(h(`mark.${slot}`, characters.slice(Math.max(start, at), end).join("")));
    at = end;
  }
  return h("blockquote", pieces, characters.slice(at).join(""));
}

function webAddress(text) {
  const url = URL.canParse(text ?? "") ? new URL(text) : null;
  return url && ["http:", "https:"].includes(url.protocol) ? url : null;
}

function source({ url, title, document, date, place }) {
  const address = webAddress(url);
  const name = title || document;
  return h(
    "span.source",
    address ? h("a", { href: address.href, rel: "noopener noreferrer", target: "_blank" }, name) : name,
    (address || url) && ` · ${address ? address.hostname : url}`,
    date && ` · ${date.slice(0, 10)}`,
    place && ` · ${place}`,
  );
}

function evidenceItem(items, relation) {
  const [item] = items;
  const withdraw = correctButton("Withdraw source", "withdraw", [item.document]);
  return h("li", sentence(...items), h("div.origin", patternLink(relation, item.pattern), source(item), withdraw));
}

/** The first `shown` sentences, and the rest on request. */
export function evidence(all, relation, shown = 1) {
  const items = [...Map.groupBy(all, (item) => item.sentence).values()];
  const list = (some) =>
    h(
      "ul.evidence",
      some.map((item) => evidenceItem(item, relation)),
    );
  const rest = items.slice(shown);
  const more = count(rest.length, "more sentence");
  return [
    list(items.slice(0, shown)),
    rest.length > 0 && fold(`after ${all[0].sentence}`, ".more", h("summary", more), list(rest)),
  ];
}

export const rejectButton = (fact) =>
  correctButton("Reject", "reject", [fact.subject, fact.relation, fact.object], fact.entity);

export function triple(fact, relation = fact.relation) {
  const verb = relation ? badge(spoken(relation)) : "→";
  const object = h("strong", entityLink(fact.object_entity, fact.object));
  return h(
    "p.triple",
    entityLink(fact.entity, fact.subject),
    " ",
    verb,
    " ",
    object,
    statusBadge(fact),
    qualifiers(fact),
  );
}

/** When, where and for how much, as far as the sentences say. */
export function qualifiers(fact) {
  const texts = new Set((fact.qualifiers ?? []).map(({ text }) => text));
  return (
    texts.size > 0 &&
    h(
      "small.qualifiers",
      [...texts].slice(0, 3).map((text) => ` · ${text}`),
    )
  );
}

export const factItem = (fact) =>
  h(
    "article.fact",
    h("div.line", triple(fact), rejectButton(fact), meter(fact.confidence)),
    evidence(fact.evidence, fact.relation),
  );

export const tabs = (current, ...choices) =>
  h(
    "div.tabs",
    choices.map(([label, href]) => h("a", { href, "aria-current": label === current && "page" }, label)),
  );

/**
 * Each column has a `name`, and a `cell` of a row; with a `key` it sorts. `sort` is a column's name, after "-" for
 * descending order. A column with `sorts` in place of a `key` leaves the sorting to `onSort`.
 */
export function table(columns, rows, sort = "", onSort = () => {}) {
  const body = h("tbody");
  const kind = (column) => (column.numeric ? "numeric" : "");
  const headers = columns.map((column) => {
    const choose = () => {
      const [first, second] = column.numeric ? ["-", ""] : ["", "-"];
      sort = (sort === first + column.name ? second : first) + column.name;
      draw();
      onSort(sort);
    };
    const text = column.label ?? column.name;
    const label = column.key || column.sorts ? h("button", { onclick: choose }, text) : text;
    return h(`th.${kind(column)}`, { scope: "col", title: column.about }, label);
  });
  function draw() {
    const way = sort.startsWith("-") ? -1 : 1;
    const by = columns.find((column) => (column.key || column.sorts) && column.name === sort.replace(/^-/, ""));
    const order = (a, b) => way * ((by.key(a) > by.key(b)) - (by.key(a) < by.key(b)));
    headers.forEach((th, i) => (th.ariaSort = columns[i] === by ? (way > 0 ? "ascending" : "descending") : null));
    const cells = (row) => columns.map((column) => h(`td.${kind(column)}`, (column.cell ?? column.key)(row)));
    show(
      body,
      (by?.key ? rows.toSorted(order) : rows).map((row) => h("tr", cells(row))),
    );
  }
  draw();
  return h("div.scrolls", { tabindex: 0 }, h("table", h("thead", h("tr", headers)), body));
}
