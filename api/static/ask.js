// Questions and answers.

import { count, h, link, spoken, sum } from "./dom.js";
import { entityCard, namesakeList } from "./entity.js";
import {
  badge,
  card,
  chip,
  chips,
  entityChip,
  entityLink,
  evidence,
  fullName,
  meter,
  note,
  qualifiers,
  rejectButton,
  statusBadge,
  triple,
} from "./parts.js";
import { searchBox } from "./search.js";
import { get, run } from "./service.js";

const [USUAL_ANSWERS, MOST_ANSWERS] = [5, 50];
const WHY = {
  not_understood: "The question was not understood",
  unknown_name: "The name is unknown",
  unknown_relation: "That has not been taught yet",
  no_fact: "No such fact was found",
  below_threshold: "Only uncertain facts were found",
};

const questions = (some, entity) => chips(some.map((q) => chip(q, link("ask", { q, entity }))));

function welcome() {
  const about = `${count(sum(run.facts), "fact")} from ${count(run.documents, "document")}, each with the sentence that states it.`;
  const box = searchBox("");
  box.querySelector("input").dataset.focus = "";
  return h("div.welcome", h("h1", "Ask your corpus"), h("p", about), box, questions(run.examples));
}

/** Evidence marks one member of a list. Where the answer is the whole list, mark all of it. */
function widened(item, text) {
  const at = item.sentence.indexOf(text);
  const start = [...item.sentence.slice(0, at)].length;
  const end = start + [...text].length;
  const holdsObject = at >= 0 && start <= item.object_start && item.object_end <= end;
  return holdsObject ? { ...item, object_start: start, object_end: end } : item;
}

function answerCard(answer, isBest, relation, facts) {
  const fact = facts.find(({ id }) => id === answer.fact);
  const period = answer.period ? h("small", ` ${answer.period}`) : qualifiers(answer);
  const title = h("h2", entityLink(answer.entity, answer.text), statusBadge(answer), period);
  const line = h("div.line", title, fact && !answer.steps && rejectButton(fact), meter(answer.confidence));
  const sentences = answer.evidence.map((item) => widened(item, answer.text));
  const steps =
    answer.steps &&
    h(
      "ol.steps",
      answer.steps.map((step) => h("li", triple(step))),
    );
  const shown = answer.steps?.length ?? (isBest ? 2 : 1);
  return h(
    `article.card.answer.${isBest ? "best" : ""}`,
    line,
    steps,
    evidence(sentences, steps ? null : relation, shown),
  );
}

function whatCanBeAsked({ can_ask: known = [], entity }) {
  if (entity && known.length) return [note(`You can ask about ${fullName(entity)}:`), questions(known, entity.id)];
  const wordings = Object.values(run.wordings).map((wording) => h("li", wording.replace("<NAME>", "…")));
  return [note("You can ask:"), h("ul.askable", wordings), note("For example:"), questions(run.examples)];
}

function teachingOffer({ wanted, question, interpretation: { subject } }) {
  if (!run.jobs) return note("It can be taught from a few examples, with ", h("code", "harvest teach"), ".");
  const href = link("teach", { name: wanted, question: question.replace(subject, "…"), subject });
  return h("div.actions", h("a.button.primary", { href }, `Teach “${wanted}”`));
}

function reason(reply) {
  if (reply.why === "unknown_relation")
    return h("p", `${fullName(reply.entity)} is known, but no relation gives the “${reply.wanted}” of anything.`);
  return reply.why !== "not_understood" && h("p", reply.reason);
}

function noAnswer(reply) {
  const near = (reply.near ?? []).map((one) => entityChip(one, link("ask", { q: one.question, entity: one.id })));
  const tryIt = h("a", { href: link("try", { relation: reply.interpretation?.relation }) }, "try that sentence");
  const hasLead = reply.entity || reply.unsure?.length || near.length;
  const isLost = !hasLead || ["not_understood", "unknown_relation"].includes(reply.why);
  return h(
    "section.card.silent",
    h("h2", WHY[reply.why] ?? "There is no answer"),
    reason(reply),
    near.length > 0 && [note("Did you mean:"), chips(near)],
    reply.why === "unknown_relation" && teachingOffer(reply),
    reply.why === "no_fact" && note("If the documents state it, ", tryIt, "."),
    reply.why === "unknown_name" &&
      run.jobs &&
      note("You can ", h("a", { href: link("documents") }, "add documents"), " that speak of it."),
    isLost && whatCanBeAsked(reply),
  );
}

function reading({ interpretation, why, question }) {
  if (!interpretation || why === "unknown_relation") return h("p.reading");
  const { relation, text, subject, backward } = interpretation;
  const isKnown = run.relations.some(({ name }) => name === relation);
  const name = isKnown
    ? h("a.badge", { href: link("relation", { name: relation }) }, spoken(relation))
    : badge(spoken(relation));
  if (backward) return h("p.reading", "Looked for ", name, " facts whose answer is ", h("strong", subject));
  return h("p.reading", text !== question && ["Read as ", h("strong", text), " · "], "Relation: ", name);
}

async function namesakes({ entity, namesakes: first, namesakes_total: total, question }) {
  const list =
    total > 0 && (await namesakeList(entity, first, total, ({ id }) => link("ask", { q: question, entity: id })));
  return list && h("section.namesakes", note("Others of that name:"), list);
}

export async function ask({ q, entity, all }) {
  if (!q) return welcome();
  const reply = await get("ask", { q, entity, limit: all ? MOST_ANSWERS : USUAL_ANSWERS + 1 });
  const profile = reply.entity && (await get("entities/profile", { id: reply.entity.id }));
  const found = reply.answers.length ? reply.answers : (reply.unsure ?? []);
  const answers = all ? found : found.slice(0, USUAL_ANSWERS);
  const main = h(
    "div.stack",
    !reply.answers.length && noAnswer(reply),
    answers.map((answer) =>
      answerCard(answer, answer === reply.answers[0], reply.interpretation?.relation, profile?.facts ?? []),
    ),
    found.length > answers.length && h("a.onward", { href: link("ask", { q, entity, all: 1 }) }, "More answers"),
    found.length === MOST_ANSWERS &&
      card(
        null,
        note(`These are the first ${MOST_ANSWERS} answers. The table and the lists of concepts have the rest.`),
      ),
  );
  const aside = profile?.entity && h("aside.stack", await entityCard(profile));
  return [
    h("h1.unseen", q),
    searchBox(q),
    reading(reply),
    await namesakes(reply),
    h(`div.${aside ? "columns" : ""}`, main, aside),
  ];
}
