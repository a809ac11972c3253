// The teaching loop: judge doubts, watch precision and yield move, and apply the relation.

import { sparkline } from "./charts.js";
import { button, confirmed, toast } from "./controls.js";
import { count, go, h, link, number, percent, show, spoken } from "./dom.js";
import { doubtCard } from "./doubt.js";
import { jobList } from "./jobs.js";
import { fold } from "./lists.js";
import { card, heading, note } from "./parts.js";
import { get, post, remove } from "./service.js";
import { repeat, visit } from "./visit.js";

const POLL_MS = 250;

function estimates({ history, precision, yield: found, verdicts, seeds, state }) {
  const measured = history.map((step) => step.precision).filter((value) => value !== null);
  const gauge = (name, value, about, line) => h("div.gauge", h("dt", name), h("dd", value), line, note(about));
  return [
    h(
      "dl.gauges",
      gauge(
        "Precision",
        precision === null ? "–" : percent(precision),
        precision === null
          ? "It takes a few more verdicts to tell."
          : "An estimate of how many of its facts are right.",
        measured.length > 0 && sparkline(measured, 1),
      ),
      gauge(
        "Yield",
        found === null ? "–" : number(found),
        "The facts that it is sure of. With many documents, in a sample of them.",
        history.length > 0 && sparkline(history.map((step) => step.yield ?? 0)),
      ),
    ),
    h(
      "p.note.taught",
      `${count(seeds, "example")}, ${count(verdicts, "verdict")}`,
      state === "working" && " · learning…",
    ),
  ];
}

function idleSeeds({ idle, seeds }) {
  const line = ({ subject, object, finding }) => h("li.note", h("strong", `${subject} → ${object}`), `: ${finding}.`);
  const summary = h("summary", `${number(idle.length)} of your ${count(seeds, "example")} taught nothing`);
  return idle.length > 0 && fold("idle", ".card", summary, h("ul.troubles", idle.map(line)));
}

function instead({ state, error, history }) {
  if (state === "failed")
    return [
      h("h2", "Harvest could not learn this"),
      h("p.problem", error),
      note("Discard it, and start again with other examples."),
    ];
  if (state === "ready") return [h("h2", "Nothing is in doubt"), note("Apply the relation to add its facts.")];
  return [h("h2", history.length ? "Learning from your verdicts…" : "Reading your documents…"), h("progress")];
}

export async function lesson({ name = "" }) {
  const { signal } = visit;
  const path = `teaching/${encodeURIComponent(name)}`;
  const [stage, figures, trouble] = [h("div.stack"), h("div.stack"), h("p.problem", { role: "alert" })];
  const idle = h("div");
  const judged = []; // in this visit, for Undo, and so that a reply that was under way does not offer one again
  let [session, doubts, current, isDue, idleCount] = [await get(path), [], null, false, 0];
  let sending = Promise.resolve();

  function draw() {
    show(figures, estimates(session));
    if (idleCount !== (idleCount = session.idle.length)) show(idle, idleSeeds(session));
    apply.disabled = !session.history.length;
    if (current && current.id === doubts[0]?.id) return;
    current = doubts[0] && { id: doubts[0].id, ...doubtCard(doubts[0], name, judge, judged.length > 0 && takeBack) };
    show(
      stage,
      current?.element ?? [
        instead(session),
        judged.length > 0 && h("div.actions", button(".small", "Undo the last verdict", takeBack)),
      ],
    );
  }

  async function update() {
    isDue = false;
    await sending;
    const latest = await get(path);
    const offered = latest.history.length ? (await get(`${path}/doubts`)).doubts : [];
    const known = new Set([...judged, ...doubts].map(({ id }) => id));
    doubts.push(...offered.filter(({ id }) => !known.has(id)));
    session = isDue ? { ...latest, state: "working" } : latest;
    show(trouble);
    draw();
  }

  /** The next doubt shows at once. Verdicts are sent in order, and one that fails comes back. */
  function judge(verdict) {
    const doubt = doubts.shift();
    judged.push(doubt);
    [session, isDue] = [{ ...session, state: "working" }, true];
    const comeBack = (error) => {
      toast(h("span", `That verdict was not saved. ${error.message}`));
      if (error.status !== 409 && judged.includes(doubt)) doubts.unshift(...judged.splice(judged.indexOf(doubt), 1));
      draw();
    };
    sending = sending.then(() => post(`${path}/verdicts`, { verdicts: [verdict] }).catch(comeBack));
    draw();
  }

  function takeBack() {
    if (judged.length) doubts.unshift(judged.pop());
    draw();
  }

  function press(event) {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog")) return;
    const action = { ...current?.keys, u: takeBack }[event.key.toLowerCase()];
    action?.();
  }

  const jobs = await jobList((all) =>
    all.filter(({ request }) => request.patterns.includes(`.taught/${name}`)).slice(0, 1),
  );
  const apply = button(".primary", "Apply to all documents", async () => {
    await repeat(() => update().then(() => (session.state === "working" ? POLL_MS : null)), signal);
    await post(`${path}/apply`);
    await jobs.update();
    jobs.scrollIntoView({ block: "nearest" });
  });
  const discard = button(".quiet", "Discard this lesson", async () => {
    if (
      !(await confirmed(
        `Discard “${spoken(name)}”?`,
        "Discard",
        h("p", "Its verdicts are lost, unless you have applied them. Facts that were added stay."),
      ))
    )
      return;
    await remove(path);
    go("teach");
  });
  await update();
  addEventListener("keydown", press, { signal });
  document.addEventListener("selectionchange", () => current?.onSelection(), { signal });
  repeat(async () => {
    if (session.state === "working") await update().catch((error) => show(trouble, `${error.message} Still trying.`));
    return POLL_MS;
  }, signal);
  return [
    heading(
      `Teaching “${spoken(name)}”`,
      session.question?.replace("<NAME>", "…"),
      h("a", { href: link("teach") }, "Teach"),
    ),
    h(
      "div.stack",
      trouble,
      jobs,
      h(
        "div.columns",
        h("div.stack", card(null, stage), idle),
        h("aside", card(null, h("div.stack", figures, apply, discard))),
      ),
    ),
  ];
}
