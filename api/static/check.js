// Check the claims of a pasted text against the store.

import { form, pastedText } from "./controls.js";
import { count, h, link, show } from "./dom.js";
import { badge, card, evidence, figures, heading, note, sentence, triple } from "./parts.js";
import { post } from "./service.js";
import { visit } from "./visit.js";

const VERDICTS = {
  contradicted: {
    tone: "bad",
    label: "Contradicted",
    about: ({ stored }) => ["The documents say ", h("strong", stored), ":"],
  },
  supported: { tone: "good", label: "Supported", about: () => "The documents agree:" },
  unknown: {
    tone: "",
    label: "Unknown",
    about: ({ entity, subject }) =>
      entity ? "The documents do not settle it." : `The documents do not speak of ${subject}.`,
  },
};

function claimCard(claim) {
  const { tone, label, about } = VERDICTS[claim.verdict];
  return h(
    `article.card.claim.${claim.verdict}`,
    h("div.line", triple({ ...claim, entity: claim.entity?.id }), badge(label, tone)),
    sentence(claim.claim),
    note(about(claim)),
    claim.evidence.length > 0 && evidence(claim.evidence, claim.relation),
  );
}

function findings(claims) {
  if (!claims.length) {
    const relations = h("a", { href: link("relations") }, "relations that it knows");
    return card("No claim was found", note("Harvest checks only plain statements of the ", relations, "."));
  }
  const totals = Object.entries(VERDICTS).map(([verdict, { label }]) => [
    label,
    claims.filter((c) => c.verdict === verdict).length,
  ]);
  return [h("h2.unseen", count(claims.length, "claim")), figures(totals), claims.map(claimCard)];
}

export async function check() {
  const { memory } = visit;
  const text = pastedText("", {
    rows: 7,
    required: true,
    "data-focus": true,
    placeholder: "Paste a paragraph, an article or a draft",
  });
  const results = h("div.stack", { "aria-live": "polite" });
  async function judge() {
    show(results);
    memory.isChecked = false;
    show(results, findings((await post("check", { text: text.read() })).claims));
    memory.isChecked = true;
  }
  const actions = h("div.actions", h("button.primary", "Check"), note("The text is not stored."));
  const asking = form(".card.stack", judge, h("label", "Text", text.area), actions);
  text.area.addEventListener("input", () => (memory.isChecked = false));
  text.area.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && asking.requestSubmit(),
  );
  if (memory.isChecked) await judge();
  else post("check", { text: "Hello." }).catch(() => {}); // the service loads its text reader while the user pastes
  return [
    heading("Check a text", "See which of its claims your documents support, and which they contradict."),
    h("div.stack", asking, results),
  ];
}
