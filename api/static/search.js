// The question box, which completes names.

import { debounce, go, h, show } from "./dom.js";
import { fullName } from "./parts.js";
import { get } from "./service.js";

export function searchBox(question) {
  let names = [];
  let picked = null;
  let chosen = -1;
  const list = h("ul.completions", { id: "completions", role: "listbox", "aria-label": "Names", hidden: true });
  const input = h("input", {
    type: "text",
    value: question,
    maxlength: 300,
    autocomplete: "off",
    spellcheck: "false",
    enterkeyhint: "search",
    placeholder: "A question, or a name",
    "aria-label": "Question",
    "data-search": true,
    role: "combobox",
    "aria-autocomplete": "list",
    "aria-controls": "completions",
    "aria-expanded": "false",
    oninput: debounce(complete, 60),
    onkeydown: press,
    onblur: () => offer([]),
  });

  function offer(entities, index = -1) {
    [names, chosen] = [entities, index];
    const option = (entity, i) => {
      const choose = (event) => {
        event.preventDefault();
        accept(entity);
      };
      const attributes = {
        id: `name-${i}`,
        role: "option",
        "aria-selected": String(i === chosen),
        onmousedown: choose,
      };
      return h(
        "li",
        attributes,
        fullName(entity),
        h("small", entity.description ?? { np: "term", org: "organisation" }[entity.kind] ?? entity.kind),
      );
    };
    show(list, names.map(option));
    list.hidden = !names.length;
    input.ariaExpanded = String(names.length > 0);
    input.setAttribute("aria-activedescendant", chosen < 0 ? "" : `name-${chosen}`);
  }

  async function complete() {
    const typed = input.value;
    const found = typed.trim() ? await get("entities/complete", { q: typed }).catch(() => null) : null;
    if (typed !== input.value || document.activeElement !== input) return;
    offer(found?.entities ?? []);
  }

  function accept(entity) {
    if (entity.start === 0) return go("entity", { id: entity.id });
    input.value = `${[...input.value].slice(0, entity.start).join("")}${fullName(entity)} `;
    picked = entity;
    offer([]);
  }

  function press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && names.length) offer(names, ((chosen + 1 + step + names.length + 1) % (names.length + 1)) - 1);
    else if (["Enter", "Tab"].includes(event.key) && chosen >= 0) accept(names[chosen]);
    else if (event.key === "Escape") offer([]);
    else return;
    event.preventDefault();
  }

  const submit = (event) => {
    event.preventDefault();
    go("ask", { q: input.value.trim(), entity: picked && input.value.includes(fullName(picked)) ? picked.id : null });
  };
  return h("form.search", { role: "search", onsubmit: submit }, input, h("kbd", "/"), h("button.primary", "Ask"), list);
}
