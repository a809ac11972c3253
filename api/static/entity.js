// What is known about an entity.

import { kindsOf, similarTo } from "./concepts.js";
import { count, h, link, spoken } from "./dom.js";
import { correctButton } from "./editing.js";
import {
  card,
  chip,
  chips,
  entityChip,
  evidence,
  factItem,
  fullName,
  heading,
  isSure,
  meter,
  note,
  rejectButton,
} from "./parts.js";
import { searchBox } from "./search.js";
import { get } from "./service.js";

const FIRST = ["is_a", "alias", "birth_date", "birth_place", "death_date", "death_place"];
const SHOWN_FACTS = 4;

function byRelation(facts) {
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
        .map((fact) => fact.object)
        .join(", "),
    ),
  ]);
  const kinds = await kindsOf(entity.name, 3);
  return h(
    "section.card.entity",
    h("div.who", h("span.initials", { "aria-hidden": "true" }, initials(entity.name)), h("h2", fullName(entity))),
    h("dl.pairs", rows),
    kinds,
    h("a.onward", { href: link("entity", { name: fullName(entity) }) }, "All facts and their evidence"),
  );
}

function factRow(fact) {
  const line = h(
    "summary.line",
    h("span.grows", fact.object),
    h("small", count(fact.support, "sentence")),
    meter(fact.confidence),
  );
  return h("details.row", line, evidence(fact.evidence, fact.relation, Infinity), rejectButton(fact));
}

function relationRows([relation, facts]) {
  const rest = facts.slice(SHOWN_FACTS);
  const more = rest.length > 0 && h("details.more", h("summary", `${rest.length} more`), rest.map(factRow));
  const name = h("a.plain", { href: link("relation", { name: relation }) }, spoken(relation));
  return [h("dt", name), h("dd", facts.slice(0, SHOWN_FACTS).map(factRow), more)];
}

const factSheet = (facts) => h("dl.sheet", byRelation(facts).map(relationRows));

export async function entity({ name = "" }) {
  const profile = name ? await get("entities/profile", { name }) : { suggestions: [] };
  if (!profile.entity) {
    const near = profile.suggestions.map((other) => chip(other, link("entity", { name: other })));
    const unknown = h(
      "section.card.silent",
      h("h1", `Nothing is known about “${name}”`),
      near.length > 0 && [note("Did you mean:"), chips(near)],
    );
    return h("div.stack", searchBox(""), unknown);
  }
  const { entity, facts, mentions, namesakes } = profile;
  const [kinds, similar] = await Promise.all([kindsOf(entity.name, 6), similarTo(entity.name)]);
  const [sure, unsure] = [facts.filter(isSure), facts.filter((fact) => !isSure(fact))];
  const description = sure.find((fact) => fact.relation === "is_a")?.object;
  const forget = correctButton("Forget", "forget", entity.name);
  const main = h(
    "div.stack",
    card("Facts", sure.length ? factSheet(sure) : note("No fact is certain enough.")),
    unsure.length > 0 && h("details.card", h("summary", count(unsure.length, "uncertain fact")), factSheet(unsure)),
    mentions.length > 0 &&
      card(
        "Named in other facts",
        mentions
          .toSorted((a, b) => b.confidence - a.confidence)
          .slice(0, 6)
          .map(factItem),
      ),
  );
  const aside = [
    kinds && card("Is a kind of", kinds),
    similar && card("Similar to", similar),
    namesakes.length > 0 && card("Others of that name", chips(namesakes.map(entityChip))),
    forget &&
      card(
        "Forget this name",
        h("div.stack", note("Hides every fact and sentence that holds it."), h("div.actions", forget)),
      ),
  ].filter(Boolean);
  return [
    heading(fullName(entity), description, h("a", { href: link("") }, "Ask")),
    h(`div.${aside.length ? "columns" : ""}`, main, aside.length > 0 && h("aside.stack", aside)),
  ];
}
