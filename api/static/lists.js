// Lists that fold or come a page at a time. Each has a key, under which the view remembers how far it was opened.

import { button } from "./controls.js";
import { h, number, show } from "./dom.js";
import { visit } from "./visit.js";

export function fold(key, selector, summary, ...content) {
  const { memory } = visit;
  const element = h(`details${selector}`, { open: memory[key] }, summary, content);
  element.addEventListener("toggle", () => (memory[key] = element.open));
  return element;
}

/** The pages of one of the service's lists, as `paged` takes them. */
export const pagesOf = (field, fetchPage) => async (after) => {
  const page = await fetchPage(after);
  return { ...page, items: page[field] };
};

/**
 * `page` is `{items, total, capped, next}`, and `fetchPage(next)` gives the following one. At first only `few` items
 * are shown. `draw` makes the content from all that are shown so far. An empty list gives null.
 */
export async function paged(key, page, fetchPage, draw, few = Infinity) {
  const { memory } = visit;
  const [items, holder, tally] = [[...page.items], h("div"), h("span.note")];
  const trouble = h("span.trouble", { role: "alert" });
  let [shown, steps] = [Math.min(few, items.length), 0];
  const hasMore = () => shown < items.length || Boolean(page.next);

  async function step() {
    while (shown === items.length && page.next) items.push(...(page = await fetchPage(page.next)).items);
    [shown, steps] = [items.length, steps + 1];
  }

  function redraw() {
    show(holder, draw(items.slice(0, shown)));
    tally.textContent = `${number(shown)} of ${page.capped ? "more than " : ""}${number(page.total)}`;
    more.hidden = !hasMore();
    foot.hidden = more.hidden && !page.capped && !steps;
  }

  const more = button(".small", "Show more", async () => {
    show(trouble);
    await step().catch((error) => show(trouble, `${error.message} Try again.`));
    memory[key] = steps;
    redraw();
  });
  const foot = h("div.actions.foot", tally, more, trouble);
  while (hasMore() && (!shown || steps < (memory[key] ?? 0))) await step();
  redraw();
  return shown ? h("div.paged", holder, foot) : null;
}

export const listed = async (key, fetchPage, draw, few) => paged(key, await fetchPage(), fetchPage, draw, few);
