// An entity among its neighbours, and the chains of facts that join it to another.

import { form } from "./controls.js";
import { go, h, link, show, spoken, svg } from "./dom.js";
import { byRelation, entityHeading, unknown } from "./entity.js";
import { paged, pagesOf } from "./lists.js";
import { card, chips, entityChip, factItem, fullName, isSure, note, statusBadge } from "./parts.js";
import { get } from "./service.js";

const [PAGE, VALUES_PER_RELATION] = [20, 2];
const LIKE_A_VERB = / (at|by|for|from|in|into|of|on|to|with)$/; // "acquired by it", but "founder of"

function node({ entity, fact }) {
  const title = fact.evidence[0].sentence;
  return entity
    ? h("a.node", { href: link("graph", { id: entity.id }), title }, fullName(entity), statusBadge(fact))
    : h("span.node.value", { title }, fact.object, statusBadge(fact));
}

/** The edges of one relation and direction. */
function branch(edges) {
  const [{ direction, fact }] = edges;
  const name = spoken(fact.relation);
  const label = direction === "in" ? `${name} ${LIKE_A_VERB.test(name) ? "it" : "of"}` : name;
  return h(`div.branch.${direction}`, h("span.relation", label), h("div.leaves", edges.map(node)));
}

/** A curve from the side of one box to the facing side of another. On a phone, the centre is above its branches. */
function curve(from, to, frame) {
  const [a, b] = [from, to].map((element) => element.getBoundingClientRect());
  const y = (box) => box.top + box.height / 2 - frame.top;
  const isLeft = b.right <= a.left;
  const end = (isLeft ? b.right : b.left) - frame.left;
  if (!isLeft && b.left < a.right) return `M${end - 16},${a.bottom - frame.top} V${y(b) - 12} q0,12 16,12`;
  const start = (isLeft ? a.left : a.right) - frame.left;
  return `M${start},${y(a)} C${(start + end) / 2},${y(a)} ${(start + end) / 2},${y(b)} ${end},${y(b)}`;
}

function drawing(entity, all) {
  const joining = ({ entity: other, fact }) => `${fact.relation} ${other?.id ?? fact.id}`;
  const edges = [...Map.groupBy(all, joining).values()].map(([first]) => first); // spouses state each other
  const groups = [...Map.groupBy(edges, ({ direction, fact }) => `${direction} ${fact.relation}`).values()];
  const [right, left] = [[], []];
  for (const group of groups) (left.flat().length < right.flat().length ? left : right).push(group);
  const [centre, lines] = [h("span.node.centre", fullName(entity)), svg("svg", { "aria-hidden": "true" })];
  const element = h(
    "div.graph",
    lines,
    centre,
    h("div.side.right", right.map(branch)),
    h("div.side.left", left.map(branch)),
  );
  new ResizeObserver(() => {
    const frame = element.getBoundingClientRect();
    const joined = [...element.querySelectorAll(".relation")].flatMap((label) => [
      [centre, label],
      ...[...label.nextSibling.children].map((leaf) => [label, leaf]),
    ]);
    show(
      lines,
      joined.map((ends) => svg("path", { d: curve(...ends, frame) })),
    );
  }).observe(element);
  return element;
}

async function chains(entity, to, toId) {
  const found = await get("entities/paths", { source_id: entity.id, target: to, target_id: toId });
  const near = found.near.map((other) =>
    entityChip(other, link("graph", { id: entity.id, to: fullName(other), to_id: other.id })),
  );
  const chain = ({ entities, facts }) =>
    h(
      "div.chain",
      h(
        "div.chips",
        entities.map((each, i) => [
          i > 0 && "—",
          h("a.node", { href: link("graph", { id: each.id }) }, fullName(each)),
        ]),
      ),
      facts.map(factItem),
    );
  return found.paths.length
    ? found.paths.map(chain)
    : [note(found.reason), near.length > 0 && [note("Did you mean:"), chips(near)]];
}

export async function graph({ name = "", id, to, to_id: toId }) {
  const profile = name || id ? await get("entities/profile", { name, id }) : {};
  if (!profile.entity) return unknown(name || id || "", profile, "graph");
  const { entity } = profile;
  const values = byRelation(profile.facts.filter((fact) => isSure(fact) && !fact.object_entity))
    .flatMap(([, facts]) => facts.slice(0, VALUES_PER_RELATION))
    .map((fact) => ({ direction: "out", fact }));
  const fetchPage = pagesOf("neighbours", (after) => get("entities/neighbours", { id: entity.id, after, limit: PAGE }));
  const draw = (edges) => drawing(entity, [...values, ...edges]);
  const picture = (await paged("neighbours", await fetchPage(), fetchPage, draw)) ?? draw([]);
  const other = h("input", { value: to, required: true, maxlength: 300, placeholder: "Another name" });
  const fields = h("div.fields", h("label.wide", `What joins ${entity.name} to`, other), h("button", "Find the way"));
  const search = form(".stack", () => go("graph", { id: entity.id, to: other.value.trim() }), fields);
  return [
    entityHeading(profile, "Graph"),
    h(
      "div.stack",
      card(null, picture, note("Choose a name to put it in the centre. Point at one to read its sentence.")),
      card(null, h("div.stack", search, to && (await chains(entity, to, toId)))),
    ),
  ];
}
