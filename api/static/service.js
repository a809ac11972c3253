// Talk to the service that served the page.

import { query } from "./dom.js";

export class Refusal extends Error {
  constructor(status, { detail, column } = {}) {
    const problems = Array.isArray(detail) ? detail.map(({ loc, msg }) => `${loc.at(-1)}: ${msg}.`).join(" ") : detail;
    super(problems || `The service replied with status ${status}.`);
    Object.assign(this, { status, column });
  }
}

export const setKey = (key) => sessionStorage.setItem("key", key);

async function send(path, options = {}) {
  const key = sessionStorage.getItem("key");
  const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) };
  const response = await fetch(path, { ...options, headers }).catch(() => {
    throw new Refusal(0, { detail: "The service cannot be reached." });
  });
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => ({})));
  return response.json();
}

export const get = (path, parameters = {}) => send(path + query(parameters));
export const post = (path, body) =>
  send(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

/** The last run, which every view may need. `app.js` fills it before the first is shown. */
export const run = {};
