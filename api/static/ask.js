// Questions and answers.

import { count, h, link, number, spoken } from "./dom.js";
import { entityCard } from "./entity.js";
import { badge, card, chip, chips, entityChip, evidence, fullName, meter, note, rejectButton } from "./parts.js";
import { searchBox } from "./search.js";
import { get, run } from "./service.js";

const WHY = {
  not_understood: "The question was not understood",
  unknown_name: "The name is unknown",
  no_fact: "No such fact was found",
  below_threshold: "Only uncertain facts were found",
};

const examples = () => chips(run.examples.map((q) => chip(q, link("ask", { q }))));

function welcome() {
  const total = Object.values(run.facts).reduce((sum, facts) => sum + facts, 0);
  const about = `${count(total, "fact")} from ${count(run.documents, "document")}, each with the sentence that states it.`;
  const box = searchBox("");
  box.querySelector("input").dataset.focus = "";
  return h("div.welcome", h("h1", "Ask your corpus"), h("p", about), box, examples());
}

/** Evidence marks one member of a list. Where the answer is the whole list, mark all of it. */
function widened(item, text) {
  const at = item.sentence.indexOf(text);
  const start = [...item.sentence.slice(0, at)].length;
  const end = start + [...text].length;
  const holdsObject = at >= 0 && start <= item.object_start && item.object_end <= end;
  return holdsObject ? { ...item, object_start: start, object_end: end } : item;
}

function answerCard(answer, rank, relation, facts) {
  const fact = facts.find(({ id }) => id === answer.fact);
  const title = h("h2", answer.text, answer.period && h("small", ` ${answer.period}`));
  const line = h("div.line", title, fact && rejectButton(fact), meter(answer.confidence));
  const sentences = answer.evidence.map((item) => widened(item, answer.text));
  return h(`article.card.answer.${rank ? "" : "best"}`, line, evidence(sentences, relation, rank ? 1 : 2));
}

function askable() {
  const items = Object.values(run.wordings).map((wording) => h("li", wording.replace("<NAME>", "…")));
  return [note("You can ask:"), h("ul.askable", items)];
}

/** The question with a suggested name in the place of the unknown one. */
function respelt({ question, interpretation }, name) {
  const at = interpretation ? question.toLowerCase().indexOf(interpretation.subject.toLowerCase()) : -1;
  if (at < 0) return link("entity", { name });
  return link("ask", { q: question.slice(0, at) + name + question.slice(at + interpretation.subject.length) });
}

function noAnswer(reply) {
  const names = (reply.suggestions ?? []).map((name) => chip(name, respelt(reply, name)));
  return h(
    "section.card.silent",
    h("h2", WHY[reply.why] ?? "There is no answer"),
    reply.why !== "not_understood" && h("p", spoken(reply.reason)),
    names.length > 0 && [note("Did you mean:"), chips(names)],
    reply.why === "not_understood" && askable(),
    reply.why === "no_fact" &&
      note("If the corpus states it, ", h("a", { href: link("try") }, "try that sentence"), "."),
  );
}

function reading({ interpretation: { relation, subject }, entity }) {
  const isKnown = run.relations.some(({ name }) => name === relation);
  const name = isKnown
    ? h("a.badge", { href: link("relation", { name: relation }) }, spoken(relation))
    : badge(spoken(relation));
  return h(
    "p.reading",
    "Read as ",
    entity ? [h("strong", subject), " ", name, " ?"] : [name, " ", h("strong", subject)],
  );
}

export async function ask({ q }) {
  if (!q) return welcome();
  const reply = await get("ask", { q });
  const profile = reply.entity && (await get("entities/profile", { name: fullName(reply.entity) }));
  const answers = reply.answers.length ? reply.answers : (reply.unsure ?? []);
  const namesakes = reply.namesakes ?? [];
  const main = h(
    "div.stack",
    !reply.answers.length && noAnswer(reply),
    answers.map((answer, i) =>
      answerCard(answer, i + !reply.answers.length, reply.interpretation?.relation, profile?.facts ?? []),
    ),
  );
  const aside =
    profile?.entity &&
    h(
      "aside.stack",
      await entityCard(profile),
      namesakes.length > 0 &&
        card(`Others of that name (${number(namesakes.length)})`, chips(namesakes.slice(0, 6).map(entityChip))),
    );
  return [
    h("h1.unseen", q),
    searchBox(q),
    reply.interpretation ? reading(reply) : h("p.reading"),
    h(`div.${aside ? "columns" : ""}`, main, aside),
  ];
}
