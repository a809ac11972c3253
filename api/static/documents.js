// Add documents, and harvest them.

import { button } from "./controls.js";
import { count, h, link, show, size } from "./dom.js";
import { jobList } from "./jobs.js";
import { listed } from "./lists.js";
import { card, heading, note, table } from "./parts.js";
import { get, post, run } from "./service.js";
import { dropZone } from "./uploads.js";

const [PAGE, SHOWN_FILES, SHOWN_JOBS] = [200, 8, 3];
const EXTRAS = { triples: "Statements with any verb", concepts: "Similar terms" };

function fileList(path) {
  const fetchPage = async (offset = 0) => {
    const { files, total } = await get("files", { path, offset, limit: PAGE });
    return { items: files, total, next: offset + PAGE < total && offset + PAGE };
  };
  const columns = [
    {
      name: "Name",
      cell: (file) =>
        file.is_folder ? h("a", { href: link("documents", { path: file.path }) }, `${file.name}/`) : file.name,
    },
    { name: "Size", numeric: true, cell: (file) => h("span.note", file.is_folder ? "folder" : size(file.bytes)) },
  ];
  return listed("files", fetchPage, (files) => table(columns, files), SHOWN_FILES);
}

function trail(path) {
  const parts = path ? path.split("/") : [];
  const step = (name, depth) =>
    depth === parts.length
      ? name
      : [h("a", { href: link("documents", { path: parts.slice(0, depth).join("/") }) }, name), " / "];
  return ["Your files", ...parts].map(step);
}

export async function documents({ path }) {
  const jobs = await jobList((all) => all.filter((job, i) => i < SHOWN_JOBS || !job.ended));
  const extras = Object.keys(EXTRAS).map((value) => {
    const isBuilt = run.built?.includes(value);
    return h("input", { type: "checkbox", value, checked: isBuilt, disabled: isBuilt });
  });
  const start = button(".primary", "Harvest the documents", async () => {
    const options = { keep_going: true, extras: extras.filter(({ checked }) => checked).map(({ value }) => value) };
    await post("jobs", { inputs: ["."], options });
    await jobs.update();
    jobs.scrollIntoView({ block: "nearest" });
  });
  const files = h("div");
  async function listFiles() {
    const list = await fileList(path);
    show(files, list ?? note("There are none yet."));
    start.disabled = !list && !path;
  }
  await listFiles();
  const about = run.ready
    ? `${count(run.documents, "document")} ${run.documents === 1 ? "has" : "have"} been harvested. Add more, and only the new ones are read.`
    : "Harvest reads them, and keeps each fact with the sentence that states it. They stay on the machine that serves this page.";
  const harvesting = h(
    "div.stack",
    h("div.actions", start),
    h(
      "div.actions",
      note("Also find:"),
      extras.map((box) => h("label.tick", box, EXTRAS[box.value])),
    ),
  );
  return [
    heading(run.ready ? "Documents" : "Start with your documents", about),
    h(
      "div.stack",
      jobs,
      h(
        "div.grid",
        card(
          null,
          h(
            "div.stack",
            dropZone(() => listFiles().then(() => start.focus())),
          ),
        ),
        card(trail(path), h("div.stack", files, harvesting)),
      ),
    ),
  ];
}
