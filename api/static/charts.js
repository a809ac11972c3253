// Charts, as SVG and styled elements.

import { count, h, number, percent, svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [520, 230, 42, 18, 18, 42];
const across = (share) => LEFT + share * (WIDTH - LEFT - RIGHT);
const up = (share) => HEIGHT - BOTTOM - share * (HEIGHT - BOTTOM - TOP);
const tick = (x, text, line = 0) => svg("text", { x, y: up(0) + 17 + 16 * line, "text-anchor": "middle" }, text);

function frame(label, ...content) {
  const grid = [0, 0.25, 0.5, 0.75, 1].map((share) => [
    svg("line.grid", { x1: across(0), x2: across(1), y1: up(share), y2: up(share) }),
    svg("text", { x: LEFT - 8, y: up(share) + 4, "text-anchor": "end" }, percent(share)),
  ]);
  return svg("svg.chart", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label }, grid, content);
}

/** A dot for each pattern: its precision against its yield, on a log scale. Its area grows with its support. */
export function patternChart(patterns, href) {
  const decades = Math.max(1, Math.ceil(Math.log10(Math.max(1, ...patterns.map((p) => p.yield)))));
  const x = (facts) => across(facts ? 0.12 + (0.85 * Math.log10(facts)) / decades : 0.03);
  const most = Math.max(1, ...patterns.map((p) => p.support));
  const dot = (p) => {
    const title = svg("title", `${p.text}\n${percent(p.precision)}, ${count(p.yield, "fact")}`);
    const circle = svg(
      "circle.dot",
      { cx: x(p.yield), cy: up(p.precision), r: 3 + 7 * Math.sqrt(p.support / most) },
      title,
    );
    return svg("a", { href: href(p), tabindex: -1 }, circle);
  };
  const ticks = [0, ...Array.from({ length: decades + 1 }, (_, power) => 10 ** power)];
  return frame(
    "Precision against yield, for each pattern",
    ticks.map((facts) => tick(x(facts), number(facts))),
    tick(across(0.5), "facts found", 1),
    patterns
      .filter((p) => p.precision !== null)
      .toSorted((a, b) => b.support - a.support)
      .map(dot),
  );
}

/** Precision as a line and yield as columns, for each round of bootstrapping. */
export function roundChart(rounds) {
  const x = (i) => across((i + 0.5) / rounds.length);
  const most = Math.max(1, ...rounds.map((round) => round.yield));
  const width = Math.min(70, (0.6 * (across(1) - across(0))) / rounds.length);
  const label = (i, y, text) => svg("text.value", { x: x(i), y, "text-anchor": "middle" }, text);
  const column = (round, i) => {
    const top = up((0.45 * round.yield) / most);
    return [
      svg("rect.column", { x: x(i) - width / 2, y: top, width, height: up(0) - top, rx: 3 }),
      label(i, top - 5, number(round.yield)),
      tick(x(i), `round ${round.round}`),
      tick(x(i), count(round.seeds, "seed"), 1),
    ];
  };
  return frame(
    "Precision and yield in each round",
    rounds.map(column),
    svg("polyline.trend", { points: rounds.map((round, i) => `${x(i)},${up(round.precision)}`).join(" ") }),
    rounds.map(({ precision }, i) => [
      svg("circle.point", { cx: x(i), cy: up(precision), r: 4.5 }),
      label(i, up(precision) - 8, percent(precision)),
    ]),
  );
}

/** A precision inside its interval. */
export function interval({ precision, low, high }) {
  if (precision === null) return h("span.note", "not measured");
  const range = h("span.range", { style: { left: percent(low), width: percent(high - low) } });
  const track = h("span.track", range, h("span.point", { style: { left: percent(precision) } }));
  return h(
    "span.interval",
    { title: `95% interval: ${percent(low)} to ${percent(high)}` },
    track,
    h("span", percent(precision)),
  );
}

/** How a figure has moved, with no axes. `top` is the value at the upper edge. */
export function sparkline(values, top = Math.max(1, ...values)) {
  const y = (value) => 38 - (36 * value) / top;
  const drawn = values.length > 1 ? values : [...values, ...values];
  const points = drawn.map((value, i) => `${(200 * i) / (drawn.length - 1)},${y(value)}`).join(" ");
  const attributes = { viewBox: "0 0 200 40", preserveAspectRatio: "none", "aria-hidden": "true" };
  return svg(
    "svg.sparkline",
    attributes,
    svg("polygon", { points: `0,40 ${points} 200,40` }),
    svg("polyline", { points }),
  );
}

export const bar = (share) => h("span.bar-track", h("span", { style: { width: `${Math.max(100 * share, 0.5)}%` } }));

/** Rows of a `label` and a `value`. */
export function bars(rows, format = number) {
  const most = Math.max(1e-9, ...rows.map(({ value }) => value));
  return h(
    "div.bars",
    rows.map(({ label, value }) => [h("span", label), bar(value / most), h("span.numeric", format(value))]),
  );
}
