// A row for each entity and a column for each relation, and the downloads.

import { button } from "./controls.js";
import { debounce, h, link, number, remember, show, size, spoken } from "./dom.js";
import { card, entityLink, heading, note, table } from "./parts.js";
import { download, get, run } from "./service.js";

const [PAGE, FIRST_COLUMNS, SHOWN_IN_CELL] = [50, 4, 3];
const DOWNLOADS = [
  ["This table, for a spreadsheet (CSV)", "table", "csv"],
  ["This table, with typed columns (Parquet)", "table", "parquet"],
  ["Its facts with their sentences (CSV)", "facts", "csv"],
  ["Its facts with all evidence (JSON Lines)", "facts", "jsonl"],
  ["Its graph, for Gephi or NetworkX (GraphML)", "facts", "graphml"],
  ["Its graph, for Neo4j", "facts", "neo4j"],
  ["Its graph, as RDF (N-Triples)", "facts", "nt"],
];

function downloads(chosen) {
  const choice = h(
    "select",
    DOWNLOADS.map(([label]) => h("option", label)),
  );
  const progress = h("p.note", { role: "status" }, "It holds every row of the chosen columns.");
  async function save() {
    const [, what, format] = DOWNLOADS[choice.selectedIndex];
    show(progress, "Preparing the file…");
    try {
      await download("export", { what, format, relation: [...chosen] }, (bytes) =>
        show(progress, `${size(bytes)} so far…`),
      );
    } finally {
      show(progress);
    }
    show(progress, "The file is in your downloads.");
  }
  return card(
    null,
    h(
      "div.stack",
      h("div.fields", h("label.wide", "Take it away", choice), button(".primary", "Download", save)),
      progress,
    ),
  );
}

function cell(row, texts = []) {
  const rest = texts.length - SHOWN_IN_CELL;
  return h(
    "ul",
    texts.slice(0, SHOWN_IN_CELL).map((text) => h("li", text)),
    rest > 0 && h("li", h("a.note", { href: link("entity", { id: row.entity }) }, `+${rest} more`)),
  );
}

function firstColumns(relations) {
  const taught = relations.filter((relation) => relation.taught);
  return (taught.length ? taught : relations).slice(0, FIRST_COLUMNS).map(({ name }) => name);
}

export async function entityTable({ relations: named = "", q = "", sort = "", offset = 0 }) {
  const relations = run.relations.filter(({ facts }) => facts).toSorted((a, b) => b.facts - a.facts);
  const asked = named.split(",").filter((name) => run.relations.some((relation) => relation.name === name));
  const chosen = new Set(asked.length ? asked : firstColumns(relations));
  const state = { q, sort, offset: Number(offset) || 0 };
  const holder = h("div.entities");
  let latest = 0;

  function pager(total) {
    const move = (label, to) =>
      Object.assign(
        button(".small", label, () => change({ offset: to })),
        { disabled: to < 0 || to >= total },
      );
    const range = `${number(state.offset + 1)}–${number(Math.min(state.offset + PAGE, total))} of ${number(total)}`;
    return h(
      "div.actions.foot",
      h("span.note.grows", range),
      total > PAGE && [move("Previous", state.offset - PAGE), move("Next", state.offset + PAGE)],
    );
  }

  async function load() {
    const turn = ++latest;
    const order = { sort: state.sort.replace(/^-/, ""), descending: state.sort.startsWith("-") };
    const page = await get("table", { ...state, ...order, relation: [...chosen], limit: PAGE });
    if (turn !== latest) return;
    const columns = [
      { name: "name", sorts: true, cell: (row) => entityLink(row.entity, row.name) },
      ...page.columns.map(({ name }) => ({
        name,
        label: spoken(chosen.has(name) ? name : name.replace(/_([a-z]+)$/, " ($1)")), // founder_planned
        sorts: true,
        cell: (row) => cell(row, row.cells[name]),
      })),
    ];
    const sorted = (by) => change({ sort: by }).then(() => holder.querySelector("th[aria-sort] button")?.focus());
    show(
      holder,
      page.total
        ? [table(columns, page.rows, state.sort, sorted), pager(page.total)]
        : note(state.q ? "No name holds that." : "These columns have no sure facts."),
    );
  }

  async function change(changes) {
    Object.assign(state, { offset: 0 }, changes);
    remember("table", { relations: [...chosen].join(), ...state, offset: state.offset || null });
    holder.classList.add("stale");
    await load().catch((error) => show(holder, h("p.problem", { role: "alert" }, error.message)));
    holder.classList.remove("stale");
  }

  const toggle = ({ name, facts }) => {
    const flip = ({ target }) => {
      if (!target.checked && chosen.size === 1) return (target.checked = true);
      chosen[target.checked ? "add" : "delete"](name);
      change(state.sort.replace(/^-/, "") === name ? { sort: "" } : {});
    };
    return h(
      "label.chip.choice",
      h("input.unseen", { type: "checkbox", checked: chosen.has(name), onchange: flip }),
      spoken(name),
      h("small", number(facts)),
    );
  };
  const narrow = debounce(() => filter.isConnected && change({ q: filter.value }), 120);
  const filter = h("input", {
    type: "search",
    value: q,
    maxlength: 300,
    placeholder: "Find a name",
    "aria-label": "Find a name",
    "data-search": true,
    oninput: narrow,
  });
  await load();
  return [
    heading("Table", "A row for each name. Choose the columns, and sort by any of them."),
    h(
      "div.stack",
      h("div.chips", { role: "group", "aria-label": "Columns" }, relations.map(toggle)),
      h("section.card.long.stack", filter, holder),
      downloads(chosen),
    ),
  ];
}
