// What is known about an entity.

import { kindsOf, similarTo } from "./concepts.js";
import { count, h, link, spoken } from "./dom.js";
import { correctButton } from "./editing.js";
import { fold, paged, pagesOf } from "./lists.js";
import {
  card,
  chips,
  entityChip,
  entityLink,
  evidence,
  factItem,
  fullName,
  heading,
  isSure,
  meter,
  note,
  qualifiers,
  rejectButton,
  statusBadge,
  tabs,
} from "./parts.js";
import { searchBox } from "./search.js";
import { get } from "./service.js";

const FIRST = ["is_a", "alias", "birth_date", "birth_place", "death_date", "death_place"];
const [SHOWN_FACTS, SHOWN_NAMESAKES, PAGE] = [4, 4, 24];

export function byRelation(facts) {
  const rank = ([relation]) => (FIRST.includes(relation) ? FIRST.indexOf(relation) : FIRST.length);
  return [...Map.groupBy(facts, (fact) => fact.relation)].sort((a, b) => rank(a) - rank(b));
}

const initials = (name) =>
  name
    .split(" ")
    .filter((_, i, words) => !i || i === words.length - 1)
    .map((word) => [...word][0]);

/** The best fact of each relation, to stand beside an answer. */
export async function entityCard({ entity, facts }) {
  const sure = facts.filter(isSure);
  const rows = byRelation(sure).map(([relation, found]) => [
    h("dt", spoken(relation)),
    h(
      "dd",
      found
        .slice(0, relation === "is_a" ? 3 : 1)
        .map((fact, i) => [i > 0 && ", ", fact.object, statusBadge(fact)]),
    ),
  ]);
  const kinds = await kindsOf(entity, 3);
  return h(
    "section.card.entity",
    h("div.who", h("span.initials", { "aria-hidden": "true" }, initials(entity.name)), h("h2", fullName(entity))),
    h("dl.pairs", rows),
    kinds,
    h("a.onward", { href: link("entity", { id: entity.id }) }, "All facts and their evidence"),
    h("a.onward", { href: link("graph", { id: entity.id }) }, "Its graph"),
  );
}

/** `first` are some of the `total` others that bear the entity's name. */
export function namesakeList(entity, first, total, href) {
  const seen = new Set([entity, ...first].map(({ id }) => id));
  const fetchPage = async (next) => {
    const page = await get("entities", { name: entity.name, after: next === true ? null : next, limit: 50 });
    return { ...page, total, items: page.entities.filter(({ id }) => !seen.has(id)) };
  };
  const draw = (some) => chips(some.map((other) => entityChip(other, href?.(other))));
  return paged("namesakes", { items: first, total, next: total > first.length }, fetchPage, draw, SHOWN_NAMESAKES);
}

function factRow(fact) {
  const object = h("span.grows", entityLink(fact.object_entity, fact.object), statusBadge(fact), qualifiers(fact));
  const line = h("summary.line", object, h("small", count(fact.support, "sentence")), meter(fact.confidence));
  return fold(fact.id, ".row", line, evidence(fact.evidence, fact.relation, Infinity), rejectButton(fact));
}

const factPages = (conditions) => pagesOf("facts", (after) => get("facts", { ...conditions, after, limit: PAGE }));

/** One relation's sure facts and its uncertain ones. `facts` is the first page of both together. */
async function relationLists(entity, relation, facts, { total, next }) {
  const [fetchSure, fetchAll] = [null, 0].map((least) =>
    factPages({ entity: entity.id, relation, min_confidence: least }),
  );
  const found = facts.filter(isSure);
  const sure = next ? await fetchSure() : { items: found, total: found.length };
  const unsure = (page) => ({ ...page, items: page.items.filter((fact) => !isSure(fact)), total: total - sure.total });
  const draw = (some) => some.map(factRow);
  const rows = (list) =>
    list && [h("dt", h("a.plain", { href: link("relation", { name: relation }) }, spoken(relation))), h("dd", list)];
  const first = unsure({ items: facts, next: total > sure.total && next });
  return {
    sure: rows(await paged(relation, sure, fetchSure, draw, SHOWN_FACTS)),
    unsure: rows(await paged(`unsure ${relation}`, first, (after) => fetchAll(after).then(unsure), draw, SHOWN_FACTS)),
    uncertain: first.total,
  };
}

async function factCards({ entity, facts, lists }) {
  const found = await Promise.all(
    byRelation(facts).map(([relation, some]) => relationLists(entity, relation, some, lists[relation])),
  );
  const sheet = (side) =>
    h(
      "dl.sheet",
      found.map((each) => each[side]),
    );
  const uncertain = found.reduce((total, each) => total + each.uncertain, 0);
  return [
    card(
      "Facts",
      found.some(({ sure }) => sure)
        ? sheet("sure")
        : note(uncertain ? "No fact is certain enough." : "It is only named in facts about others."),
    ),
    uncertain > 0 && fold("unsure", ".card", h("summary", count(uncertain, "uncertain fact")), sheet("unsure")),
  ];
}

export function unknown(name, { near = [] }, view) {
  const offers = near.map((other) => entityChip(other, link(view, { id: other.id })));
  const ways = offers.length
    ? [note("Did you mean:"), chips(offers)]
    : note("Type the first letters of a name above, to see those that are known.");
  return h("div.stack", searchBox(""), h("section.card.silent", h("h1", `Nothing is known about “${name}”`), ways));
}

export function entityHeading({ entity }, current) {
  const choices = [
    ["Facts", link("entity", { id: entity.id })],
    ["Graph", link("graph", { id: entity.id })],
  ];
  return [heading(fullName(entity), entity.description, h("a", { href: link("") }, "Ask")), tabs(current, ...choices)];
}

export async function entity({ name = "", id }) {
  const profile = name || id ? await get("entities/profile", { name, id }) : {};
  if (!profile.entity) return unknown(name || id || "", profile, "entity");
  const { entity, mentions, mentions_total: total, mentions_next: next } = profile;
  const [facts, named, namesakes, kinds, similar] = await Promise.all([
    factCards(profile),
    paged(
      "mentions",
      { items: mentions, total, next },
      factPages({ object_entity: entity.id }),
      (some) => some.map(factItem),
      SHOWN_FACTS,
    ),
    namesakeList(entity, profile.namesakes, profile.namesakes_total),
    kindsOf(entity, 6),
    similarTo(entity.name),
  ]);
  const forget = correctButton("Forget", "forget", [entity.name], entity.id);
  const aside = [
    kinds && card("Is a kind of", kinds),
    similar && card("Similar to", similar),
    forget &&
      card(
        "Forget this name",
        h("div.stack", note("Hides every fact and sentence about its bearer."), h("div.actions", forget)),
      ),
  ].filter(Boolean);
  const main = h("div.stack", facts, named && card("Named in other facts", named));
  return [
    entityHeading(profile, "Facts"),
    namesakes && h("section.namesakes", note("Others of that name:"), namesakes),
    h(`div.${aside.length ? "columns" : ""}`, main, aside.length > 0 && h("aside.stack", aside)),
  ];
}
