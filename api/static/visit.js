// What a view remembers while its entry in the history lasts: open lists, pasted text and the scroll position.

const memories = JSON.parse(sessionStorage.getItem("visits")) ?? {};
const MOST_KEPT = 50;
let leaving = new AbortController();

/** `signal` ends the timers and listeners of a view when another takes its place. */
export const visit = { memory: {}, signal: leaving.signal };

export function beginVisit(isShown) {
  if (isShown) visit.memory.scroll = scrollY;
  if (!history.state) history.replaceState(`${Date.now()}-${Math.random()}`, "");
  for (const old of Object.keys(memories).slice(0, -MOST_KEPT)) delete memories[old];
  leaving.abort();
  leaving = new AbortController();
  Object.assign(visit, { memory: (memories[history.state] ??= {}), signal: leaving.signal });
}

/** Call `action` again and again while the view lasts. It returns the milliseconds to wait, or nothing to stop. */
export async function repeat(action, signal) {
  for (let wait = 0; wait != null && !signal.aborted; wait = signal.aborted ? null : await action())
    await new Promise((resolve) => setTimeout(resolve, wait));
}

history.scrollRestoration = "manual";
addEventListener("pagehide", () => {
  visit.memory.scroll = scrollY;
  sessionStorage.setItem("visits", JSON.stringify(memories));
});
