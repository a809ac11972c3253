// The pattern browser: all relations, one relation, one pattern.

import { bar, interval, patternChart, roundChart } from "./charts.js";
import { button } from "./controls.js";
import { count, h, link, number, percent, remember, show, spoken } from "./dom.js";
import { correctButton, undo } from "./editing.js";
import { paged, pagesOf } from "./lists.js";
import { badge, card, factItem, figures, heading, note, patternLink, patternText, table } from "./parts.js";
import { get, run } from "./service.js";

const ORIGINS = {
  suffix: "repeated in seed sentences",
  aligned: "generalised from others",
  worded: "common around a word of the question",
  restated: "the question as a statement",
  written: "written by a person",
};
const STATES = { disabled: "disabled", waiting: "applies from the next run" };
const top = () => h("a", { href: link("relations") }, "Patterns");
const relationLink = (name) => h("a", { href: link("relation", { name }) }, spoken(name));
const stateBadge = ({ state }) => state in STATES && [" ", badge(STATES[state], "bad")];
const counted = (name, key, about) => ({ name, about, numeric: true, key, cell: (row) => number(key(row)) });

export async function relations({ sort = "-Facts" }) {
  const rows = (await get("relations")).relations;
  const most = Math.max(1, ...rows.map(({ facts }) => facts));
  const columns = [
    {
      name: "Relation",
      key: (r) => r.name,
      cell: (r) => [relationLink(r.name), r.taught && [" ", badge("taught", "good")]],
    },
    { name: "Asked as", cell: (r) => h("span.note", run.wordings[r.name]?.replace("<NAME>", "…")) },
    counted("Patterns", (r) => r.patterns),
    counted("Facts", (r) => r.facts),
    { name: "", cell: (r) => bar(r.facts / most) },
  ];
  return [
    heading("Patterns", "Each relation is a list of patterns, learned from a few seeds."),
    card(
      null,
      table(columns, rows, sort, (chosen) => remember("relations", { sort: chosen })),
    ),
  ];
}

function patternTable({ name, patterns }, state) {
  const columns = [
    { name: "Pattern", key: (p) => p.text, cell: (p) => [patternLink(name, p.text), stateBadge(p)] },
    {
      name: "Precision",
      about: "On the seeds, with its 95% interval",
      numeric: true,
      key: (p) => p.precision,
      cell: interval,
    },
    counted("Support", (p) => p.support, "Seeds that judged the pattern, without the one that it came from"),
    counted("Yield", (p) => p.yield, "Facts credited to the pattern"),
    { name: "Origin", key: (p) => p.origin },
  ];
  const holder = h("div");
  const keep = (change) => remember("relation", Object.assign(state, change));
  const draw = () => {
    const kept = patterns.filter(({ text }) => text.toLowerCase().includes((state.filter ?? "").toLowerCase()));
    show(
      holder,
      kept.length
        ? table(columns, kept, state.sort ?? "-Yield", (sort) => keep({ sort }))
        : note("No pattern holds that."),
    );
  };
  const narrow = ({ target }) => {
    keep({ filter: target.value });
    draw();
  };
  draw();
  const filter = h("input", {
    type: "search",
    value: state.filter,
    placeholder: "Filter",
    "aria-label": "Filter patterns",
    "data-search": true,
    oninput: narrow,
  });
  return h("section.card.long", h("div.line", h("h2.grows", "Patterns"), filter), holder);
}

function seedTable(seeds) {
  const found = (s) =>
    s.found ? [badge(s.agrees ? "same" : "differs", s.agrees ? "good" : "bad"), !s.agrees && ` ${s.found}`] : "";
  const finding = (s) => (s.finding === "stated" ? `stated in ${count(s.lines, "line")}` : h("span.note", s.finding));
  const columns = [
    {
      name: "Subject",
      key: (s) => s.subject,
      cell: (s) => h("a", { href: link("entity", { name: s.subject }) }, s.subject),
    },
    { name: "Answer", cell: (s) => s.answers.join(", ") },
    { name: "When learned", key: (s) => s.lines, cell: finding },
    { name: "This store's answer", key: (s) => (s.found ? 1 + s.agrees : 0), cell: found },
  ];
  return h("section.card.long", h("h2", "Seeds"), table(columns, seeds));
}

function weightTable(weights) {
  const columns = [
    { name: "Feature", cell: (w) => h("code", w.feature) },
    { name: "Weight", numeric: true, cell: (w) => w.weight.toFixed(2) },
  ];
  return card("Strongest weights", note("They add up to the log odds that a match is right."), table(columns, weights));
}

export async function relation(state) {
  const r = await get(`relations/${encodeURIComponent(state.name)}`);
  const stated = r.seeds.filter(({ lines }) => lines).length;
  const last = r.rounds.at(-1);
  const dots = patternChart(r.patterns, ({ text }) => link("pattern", { relation: r.name, text }));
  const legend = note("Green: precision on the given seeds. Gold: matches in a random sample of the corpus.");
  return [
    heading(spoken(r.name), run.wordings[r.name]?.replace("<NAME>", "…"), top()),
    h(
      "div.stack",
      figures([
        ["Facts", number(r.facts)],
        ["Patterns", number(r.patterns.length)],
        ["Seeds found", `${stated} of ${r.seeds.length}`],
        ...(last?.answered ? [["Precision on seeds", percent(last.precision)]] : []),
      ]),
      h(
        "div.grid",
        card("Precision and yield", dots, note("A dot is a pattern. Larger dots were judged on more seeds.")),
        last && card("Bootstrapping", roundChart(r.rounds), legend, r.stopped && note(`Stopped at ${r.stopped}.`)),
      ),
      patternTable(r, state),
      r.seeds.length > 0 && seedTable(r.seeds),
      r.weights.length > 0 && weightTable(r.weights),
    ),
  ];
}

function originOf(p) {
  if (!p.origin) return "It was disabled before the last run, which kept no record of it.";
  const how = ORIGINS[p.origin] ?? p.origin;
  return p.origin === "written"
    ? "Written by a person."
    : `${how[0].toUpperCase()}${how.slice(1)}.${p.seeds ? ` Learned from ${p.seeds}.` : ""}`;
}

/** What was measured on the text that the pattern was learned from, which need not be this store's. */
const learnedFigures = (p) =>
  p.support
    ? [
        ["Precision when learned", percent(p.precision)],
        ["95% interval", `${percent(p.low)} – ${percent(p.high)}`],
        ["Right when learned", `${p.right} of ${count(p.support, "seed")}`],
      ]
    : [["Precision", p.precision === null ? "not measured" : `${percent(p.precision)}, not measured`]];

function examples({ right, wrong, judged_here: here }) {
  if (!here.right && !here.wrong)
    return note(
      "No seed or review speaks of a fact that the pattern found in these documents, so there are no examples to show.",
    );
  const some = (title, facts, total) =>
    total > 0 &&
    card([title, h("small", ` ${facts.length} of ${total}, by the seeds and reviews`)], facts.map(factItem));
  return h(
    "div.grid",
    some("Right in these documents", right, here.right),
    some("Wrong in these documents", wrong, here.wrong),
  );
}

export async function pattern({ relation: name, text }) {
  const fetchPage = pagesOf("facts", (after) => get(`relations/${encodeURIComponent(name)}/pattern`, { text, after }));
  const found = await fetchPage().catch((error) => (error.status === 400 ? null : Promise.reject(error)));
  const example = found && (found.right[0] ?? found.facts[0])?.evidence[0];
  const trial = {
    pattern: found?.pattern.text ?? text,
    relation: name,
    text: example?.sentence,
    title: example?.title,
  };
  const tryIt = h("a.button", { href: link("try", trial) }, "Try this pattern");
  if (!found) {
    const about = `It is not a listed pattern of ${spoken(name)}. Triples, redirects and taught spans have patterns of their own.`;
    return [heading(patternText(text), about, top()), tryIt];
  }
  const p = found.pattern;
  const takeBack = () => undo([{ action: p.state === "disabled" ? "disable" : "add", arguments: [name, p.text] }]);
  const change =
    p.state === "active"
      ? correctButton("Disable", "disable", [name, p.text])
      : run.may_edit && button("", p.state === "disabled" ? "Enable" : "Remove", takeBack);
  const facts = await paged("facts", found, fetchPage, (some) => some.map(factItem));
  return [
    heading([patternText(p.text), stateBadge(p)], originOf(p), top(), " / ", relationLink(name)),
    h(
      "div.stack",
      figures([...learnedFigures(p), ["Sure facts here", number(p.yield)]]),
      h("div.actions", tryIt, change),
      p.state === "active" && [
        examples(found),
        card(["Facts", h("small", " with the less sure ones")], facts ?? note("No fact is credited to this pattern.")),
      ],
    ),
  ];
}
