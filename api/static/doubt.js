// One doubtful match: its sentence, the verdict, and mending a span by selecting words.

import { button } from "./controls.js";
import { h, show, spoken } from "./dom.js";
import { note, sentence } from "./parts.js";

const isLetter = (character) => /[\p{L}\p{N}\p{M}]/u.test(character ?? "");

/** The selected part of a quotation in code points, without outer spaces and widened to whole words; or null. */
function selectedSpan(quotation) {
  const selection = getSelection();
  if (selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(quotation)) return null;
  const [range, characters] = [selection.getRangeAt(0), [...quotation.textContent]];
  const offset = (node, at) => {
    const before = new Range();
    before.setStart(quotation, 0);
    before.setEnd(node, at);
    return Math.min([...before.toString()].length, characters.length);
  };
  let [start, end] = [offset(range.startContainer, range.startOffset), offset(range.endContainer, range.endOffset)];
  while (start < end && !characters[start].trim()) start++;
  while (start < end && /[\s,;:]/.test(characters[end - 1])) end--;
  if (!characters.slice(start, end).some(isLetter)) return null;
  while (isLetter(characters[start]) && isLetter(characters[start - 1])) start--;
  while (isLetter(characters[end - 1]) && isLetter(characters[end])) end++;
  return [start, end];
}

/**
 * `onVerdict` gets `{id, right, subject, object}`, where `right` is null for a pass and the slots are mended spans.
 * The result has the `element`, the action of each of its `keys`, and `onSelection` to call when the selection changes.
 */
export function doubtCard(doubt, relation, onVerdict, onUndo) {
  const [shown, mended] = [{ ...doubt }, {}];
  const [claim, quotation] = [h("p.claimed"), h("div.quotation")];
  let span = null;

  function draw() {
    show(
      claim,
      h("mark.subject", shown.subject),
      h("span.note", ` ${spoken(relation)} `),
      h("mark.object", shown.object),
    );
    show(quotation, sentence(shown));
  }

  function mend(slot) {
    if (!(span = selectedSpan(quotation))) return;
    const [start, end] = (mended[slot] = span);
    Object.assign(shown, {
      [slot]: [...doubt.sentence].slice(start, end).join(""),
      [`${slot}_start`]: start,
      [`${slot}_end`]: end,
    });
    getSelection().removeAllRanges();
    draw();
    onSelection();
  }

  function onSelection() {
    span = selectedSpan(quotation);
    for (const each of menders) each.disabled = !span;
  }

  const keys = {
    y: () => onVerdict({ id: doubt.id, right: true, ...mended }),
    n: () => onVerdict({ id: doubt.id, right: false }),
    p: () => onVerdict({ id: doubt.id, right: null }),
    u: onUndo,
    s: () => mend("subject"),
    a: () => mend("object"),
  };
  const keyed = (selector, label, key) => {
    const element = button(selector, [label, " ", h("kbd", { "aria-hidden": "true" }, key.toUpperCase())], keys[key]);
    element.ariaKeyShortcuts = key;
    element.addEventListener("mousedown", (event) => event.preventDefault()); // which would end the selection
    return element;
  };
  const menders = [keyed(".small", "Make it the subject", "s"), keyed(".small", "Make it the answer", "a")];
  const element = h(
    "div.stack.doubt",
    h("h2", "Does the sentence say this?"),
    claim,
    quotation,
    h("p.note", doubt.title || doubt.document),
    h(
      "div.actions.verdicts",
      keyed(".primary", "Yes", "y"),
      keyed(".danger", "No", "n"),
      keyed("", "Pass", "p"),
      onUndo && keyed(".quiet", "Undo", "u"),
    ),
    h("div.actions.mending", note("Wrong words marked? Select the right ones, and:"), menders),
  );
  draw();
  onSelection();
  return { element, keys, onSelection };
}
