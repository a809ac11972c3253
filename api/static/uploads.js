// Choose or drop files and folders, and send them to the jobs folder.

import { button } from "./controls.js";
import { count, h, number, show, size } from "./dom.js";
import { note } from "./parts.js";
import { put, run } from "./service.js";

const [AT_ONCE, MOST_LISTED, EXISTS] = [3, 20, 409];

async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile)
    return [{ path: entry.fullPath.slice(1), file: await new Promise((...settle) => entry.file(...settle)) }];
  const [reader, found] = [entry.createReader(), []];
  for (let some; (some = await new Promise((...settle) => reader.readEntries(...settle))).length;)
    for (const each of some) found.push(await filesUnder(each));
  return found.flat();
}

async function sendOne({ path, file }, replace) {
  if (file.size > run.upload_bytes)
    throw new Error(`It has ${size(file.size)}, and the limit is ${size(run.upload_bytes)}.`);
  await put("files", { path, replace }, file);
}

/** `onAdded` is called after each lot of files, of which some may have been refused. */
export function dropZone(onAdded) {
  const status = h("div.stack", { role: "status" });

  async function send(chosen, replace = false) {
    const files = chosen.filter(({ path }) => !/(^|\/)\./.test(path));
    const [waiting, present, failed] = [files.values(), [], []];
    const [bar, tally] = [h("progress", { max: files.length, value: 0 }), note("Sending…")];
    show(status, bar, tally);
    const sendRest = async () => {
      for (const each of waiting) {
        await sendOne(each, replace).catch((error) =>
          (error.status === EXISTS ? present : failed).push({ ...each, error }),
        );
        show(tally, `Sent ${number(++bar.value)} of ${count(files.length, "file")}…`);
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, sendRest));
    const problems = failed.slice(0, MOST_LISTED).map(({ path, error }) => h("li", `${path}: ${error.message}`));
    show(
      status,
      h("p", `${replace ? "Replaced" : "Added"} ${count(files.length - present.length - failed.length, "file")}.`),
      present.length > 0 &&
        h(
          "div.actions",
          note(`Already here, and left as before: ${count(present.length, "file")}.`),
          button(".small", "Replace", () => send(present, true)),
        ),
      failed.length > 0 && h("div.problem", `${count(failed.length, "file")} could not be added:`, h("ul", problems)),
    );
    await onAdded();
  }

  function picker(label, attributes) {
    const choose = () => {
      send([...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
      input.value = "";
    };
    const input = h("input.unseen", { type: "file", multiple: true, ...attributes, onchange: choose });
    return h("label.button", input, label);
  }

  async function drop(event) {
    hover(event);
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    const found = items.map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry ? filesUnder(entry) : { path: file.name, file };
    });
    send((await Promise.all(found)).flat());
  }

  function hover(event) {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
  }

  const zone = h(
    "div.drop",
    { ondragover: hover, ondragleave: hover, ondrop: drop },
    h("h2", "Drop files or a folder here"),
    note(`PDF, Word, web pages, mail, text, spreadsheets and more, in English. Up to ${size(run.upload_bytes)} each.`),
    h("div.actions", picker("Choose files"), picker("Choose a folder", { webkitdirectory: true })),
  );
  return [zone, status];
}
