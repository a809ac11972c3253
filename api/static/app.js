// Show the view that the address names.

import { ask } from "./ask.js";
import { check } from "./check.js";
import { concepts, statements } from "./concepts.js";
import { corrections } from "./corrections.js";
import { documents } from "./documents.js";
import { h, link, refresh, show } from "./dom.js";
import { entity } from "./entity.js";
import { graph } from "./graph.js";
import { lesson } from "./lesson.js";
import { pattern, relation, relations } from "./relations.js";
import { lastRun } from "./run.js";
import { key, learnOfService, run, setKey } from "./service.js";
import { entityTable } from "./table.js";
import { teach } from "./teach.js";
import { trial } from "./try.js";
import { beginVisit, visit } from "./visit.js";

const WITHOUT_STORE = { documents, teach, lesson };
const VIEWS = new Map(
  Object.entries({
    ...WITHOUT_STORE,
    ask,
    entity,
    graph,
    table: entityTable,
    check,
    concepts,
    statements,
    relations,
    relation,
    pattern,
    try: trial,
    run: lastRun,
    corrections,
  }),
);
const main = document.querySelector("main");
const root = document.documentElement;
let latest = 0;

function keyForm() {
  const input = h("input", { type: "password", required: true, "data-focus": true, pattern: "[ -~]+" });
  const submit = (event) => {
    event.preventDefault();
    setKey(input.value.trim());
    refresh();
  };
  const form = h("form.fields", { onsubmit: submit }, h("label.wide", "API key", input), h("button.primary", "Open"));
  const refused = key() && h("p.problem", { role: "alert" }, "The service did not accept that key.");
  return h("section.card.silent", h("h1", "This service needs its API key"), refused, form);
}

function failure(error) {
  if (error.status === 401) return keyForm();
  const again = h(
    "div.actions",
    h("button", { onclick: refresh }, "Try again"),
    h("a", { href: link("") }, "Ask a question"),
  );
  return h(
    "section.card.silent",
    { role: "alert" },
    h("h1", "This page cannot be shown"),
    h("p", error.message),
    again,
  );
}

async function build(name, parameters, isChanged) {
  await learnOfService(isChanged);
  for (const a of document.querySelectorAll("nav a"))
    a.hidden = !a.dataset.needs.split(" ").every((offer) => run[offer]);
  if (!VIEWS.has(name)) throw new Error("There is no such page.");
  const isEmpty = !run.ready && run.jobs && !(name in WITHOUT_STORE);
  if (isEmpty) location.replace(link("documents"));
  return isEmpty ? null : VIEWS.get(name)(parameters);
}

async function render({ type }) {
  const turn = ++latest;
  const [, path, search] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash);
  const name = path || "ask";
  beginVisit(main.ariaBusy === "false");
  main.ariaBusy = "true";
  const content = await build(name, Object.fromEntries(new URLSearchParams(search)), type === "refresh").catch(failure);
  if (turn !== latest || !content) return;
  show(main, content);
  document.title = `${main.querySelector("h1").textContent} · Harvest`;
  for (const a of document.querySelectorAll("nav a"))
    a.ariaCurrent = a.dataset.views.split(" ").includes(name) ? "page" : null;
  scrollTo(0, visit.memory.scroll ?? 0);
  (main.querySelector("[data-focus]") ?? main).focus({ preventScroll: true });
  main.ariaBusy = "false";
}

function jumpToSearch(event) {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  const box = main.querySelector("[data-search]");
  if (!box) location.hash = link("");
  box?.focus();
  box?.select();
}

function switchTheme() {
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("theme", (root.dataset.theme = isDark ? "light" : "dark"));
}

root.dataset.theme = localStorage.getItem("theme") ?? "";
document.getElementById("theme").addEventListener("click", switchTheme);
document.getElementById("skip").addEventListener("click", () => main.focus());
addEventListener("keydown", jumpToSearch);
addEventListener("hashchange", render);
addEventListener("refresh", render);
render({ type: "load" });
