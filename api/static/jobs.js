// Follow runs as they go.

import { button } from "./controls.js";
import { count, h, link, number, refresh, show, spoken, sum } from "./dom.js";
import { fold } from "./lists.js";
import { badge } from "./parts.js";
import { get, post, remove, run } from "./service.js";
import { repeat, visit } from "./visit.js";

const [BUSY_MS, IDLE_MS] = [400, 3000];
const STATES = {
  queued: ["Waiting", ""],
  running: ["Running", "fair"],
  succeeded: ["Done", "good"],
  failed: ["Failed", "bad"],
  cancelled: ["Cancelled", ""],
  interrupted: ["Interrupted", "bad"],
};
const STEPS = [
  ["Starting", /starting|learning/],
  ["Reading the documents", /matching/],
  ["Gathering the facts", /grouping|taxonomy|concepts|triples/],
  ["Getting ready for questions", /indexing|loading/],
];
const taughtBy = ({ request }) => request.patterns.map((path) => path.split("/").at(-1));
const when = (time) => new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });

function troubles({ id, summary: { skipped, damaged, warnings } }) {
  const lines = [
    ...Object.entries(damaged).map(([path, cause]) => `${path}: ${cause}`),
    ...Object.entries(skipped).map(([reason, total]) => `Skipped ${number(total)}: ${reason}`),
  ];
  const list = (some) =>
    h(
      "ul.troubles",
      some.map((line) => h("li.note", line)),
    );
  return [
    lines.length > 0 && [h("p", "Not everything could be read:"), list(lines)],
    warnings.length > 0 && fold(id, ".more", h("summary", count(warnings.length, "warning")), list(warnings)),
  ];
}

function outcome(job, version) {
  const { summary } = job;
  const taught = taughtBy(job);
  const found = taught.length
    ? taught.map((name) => `${count(summary.facts[name] ?? 0, "fact")} of “${spoken(name)}”`).join(" and ")
    : count(sum(summary.facts), "fact");
  return [
    h("p", `Found ${found} in ${count(summary.documents, "document")}.`),
    troubles(job),
    summary.version === version &&
      h(
        "div.actions",
        h("a.button.primary", { href: link("table", { relations: taught.join() }) }, "See the table"),
        h("a.button", { href: link("") }, "Ask a question"),
        h("a.button", { href: link("teach") }, "Teach something new"),
      ),
  ];
}

function jobItem(job, version, update) {
  const { id, state, stage, progress } = job;
  const act = (label, request) => button(".small", label, () => request().then(update));
  const title = taughtBy(job).length ? `Applying “${taughtBy(job).map(spoken).join("”, “")}”` : "Harvesting";
  const mayResume = job.ended && state !== "succeeded";
  return h(
    "article.job.stack",
    h(
      "div.line",
      h("p.grows", h("strong", title), " ", h("small", when(job.created))),
      mayResume && act("Resume", () => post(`jobs/${id}/resume`)),
      !job.ended && act("Cancel", () => remove(`jobs/${id}`)),
      badge(...STATES[state]),
    ),
    state === "running" && [
      h("progress", progress?.done ? { max: progress.total, value: progress.done } : {}),
      h(
        "ol.stages",
        STEPS.map(([label, stages]) => h("li", { "aria-current": stages.test(stage) && "step" }, label)),
      ),
    ],
    job.error && h("p.problem", job.error),
    job.summary && outcome(job, version),
  );
}

/** The jobs that `choose` picks from all, kept up to date. The element's `update` looks again at once. */
export async function jobList(choose) {
  const { signal } = visit;
  const [list, trouble] = [h("div"), h("p.problem", { role: "alert" })];
  const element = h("section.card.jobs", { "aria-live": "polite" }, trouble, list);
  let [drawn, isBusy, looked] = ["", false, 0];
  element.update = async () => {
    const [{ jobs: all }, { version }] = await Promise.all([get("jobs"), get("service")]);
    if (version && !run.ready) return refresh(); // the first harvest opens the other sections
    const jobs = choose(all);
    const isSwitching =
      jobs[0]?.summary && Date.now() - new Date(jobs[0].ended) < 60_000 && jobs[0].summary.version !== version;
    [isBusy, looked] = [isSwitching || jobs.some(({ ended }) => !ended), Date.now()];
    element.hidden = !jobs.length;
    show(trouble);
    if (drawn !== (drawn = JSON.stringify([jobs, version])))
      show(
        list,
        jobs.map((job) => jobItem(job, version, element.update)),
      );
  };
  await element.update();
  repeat(async () => {
    if (isBusy || Date.now() - looked > IDLE_MS)
      await element.update().catch((error) => show(trouble, `${error.message} Still trying.`));
    return BUSY_MS;
  }, signal);
  return element;
}
