// Talk to the service that served the page.

import { h, query } from "./dom.js";

export class Refusal extends Error {
  constructor(status, { detail, column, near = [] } = {}) {
    const problems = Array.isArray(detail) ? detail.map(({ loc, msg }) => `${loc.at(-1)}: ${msg}.`).join(" ") : detail;
    super(
      problems || (status === 413 ? "It is too large for the server." : `The service replied with status ${status}.`),
    );
    Object.assign(this, { status, column, near });
  }
}

export const key = () => sessionStorage.getItem("key");
export const setKey = (key) => sessionStorage.setItem("key", key);

async function send(path, options = {}) {
  const headers = { ...options.headers, ...(key() && { Authorization: `Bearer ${key()}` }) };
  const response = await fetch(path, { ...options, headers }).catch(() => {
    throw new Refusal(0, { detail: "The service cannot be reached." });
  });
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => ({})));
  return response;
}

export const get = async (path, parameters = {}) => (await send(path + query(parameters))).json();
export const put = (path, parameters, body) => send(path + query(parameters), { method: "PUT", body });
export const remove = (path) => send(path, { method: "DELETE" });

export async function post(path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return (await send(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

/** Save an attachment. A plain link could not carry the API key, nor show a refusal. */
export async function download(path, parameters, onProgress) {
  const response = await send(path + query(parameters));
  let bytes = 0;
  const transform = (chunk, onward) => {
    onProgress((bytes += chunk.length));
    onward.enqueue(chunk);
  };
  const href = URL.createObjectURL(
    await new Response(response.body.pipeThrough(new TransformStream({ transform }))).blob(),
  );
  h("a", { href, download: /filename="(.*)"/.exec(response.headers.get("Content-Disposition"))[1] }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** What the service offers, and its last run. `app.js` brings it up to date before a view is shown. */
export const run = {};

export async function learnOfService(isChanged) {
  const offers = await get("service");
  const isNew = offers.ready && (isChanged || offers.version !== run.version);
  Object.assign(run, ...(isNew ? await Promise.all([get("summary"), get("relations")]) : []), offers);
}
