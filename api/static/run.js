// The last run.

import { bars, interval } from "./charts.js";
import { count, h, link, number, size, spoken, sum } from "./dom.js";
import { card, figures, heading, note, table } from "./parts.js";
import { run } from "./service.js";

const rows = (values, label = spoken) => Object.entries(values).map(([name, value]) => ({ label: label(name), value }));
const seconds = (value) => `${number(Math.round(value * 10) / 10)} s`;

function started(version) {
  const parts = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)/.exec(version);
  return parts ? `Started ${parts.slice(1, 4).join("-")} at ${parts[4]}:${parts[5]} UTC. ` : "";
}

function reviews({ relations, agreement }) {
  if (!relations.length)
    return note("No fact has been reviewed. ", h("code", "harvest review"), " draws a sample to label.");
  const columns = [
    { name: "Relation", cell: (r) => spoken(r.relation) },
    { name: "Facts", numeric: true, cell: (r) => number(r.facts) },
    { name: "Precision", numeric: true, cell: interval },
  ];
  const kappa = (pair) => note(`Kappa of ${pair.reviewers.join(" and ")}: ${pair.kappa?.toFixed(2) ?? "undefined"}.`);
  return [table(columns, relations), agreement.map(kappa)];
}

export function lastRun() {
  const named = (name) =>
    run.relations.some((r) => r.name === name)
      ? h("a", { href: link("relation", { name }) }, spoken(name))
      : spoken(name);
  const skipped = [...rows(run.skipped), ...(run.damaged ? [{ label: "damaged files", value: run.damaged }] : [])];
  return [
    heading(
      "Last run",
      `${started(run.version)}Version ${run.version}, with ${count(run.corrections, "correction")} in force.`,
    ),
    h(
      "div.stack",
      figures([
        ["Documents", number(run.documents)],
        [`Text, in ${count(run.files, "file")}`, size(run.text_bytes)],
        ["Matches", number(run.matches)],
        ["Facts", number(sum(run.facts))],
      ]),
      h(
        "div.grid",
        card("Facts by relation", bars(rows(run.facts, named).sort((a, b) => b.value - a.value))),
        h(
          "div.stack",
          card(`Time before indexing: ${seconds(sum(run.seconds))}`, bars(rows(run.seconds), seconds)),
          card("Skipped", skipped.length ? bars(skipped) : note("Every document was read.")),
          card("Reviewed precision", reviews(run.reviews)),
        ),
      ),
    ),
  ];
}
