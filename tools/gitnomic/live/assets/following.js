// Keeping the page up to date as the game moves.

import { read, TOP } from "./server.js";
import { toast } from "./sheet.js";

// These keep what has been typed or loaded into them, and are never drawn again.
const STILL = "#composer, #sealer, [data-volume], [data-still]";
const PARTS = "[data-part], .gn-footer, .md-sidebar--secondary .md-nav__list";
const told = new Set();
const listeners = [];
let drawn = new Map();
let fetching, isStale, isPressed;

export const onRedraw = (listener) => listeners.push(listener);
// A player hears of their own move in its answer.
export const heardOf = (records = []) => records.forEach((record) => told.add(record.seq));
const seq = () => Number(document.querySelector("[data-seq]")?.dataset.seq ?? -1);

function identity(element) {
  const { id, dataset, href, tagName } = element;
  return JSON.stringify([id, tagName, href, { ...dataset }, tagName === "SUMMARY" && element.textContent]);
}

function replace(old, fresh) {
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const folds = new Map(all(old, "summary").map((fold) => [identity(fold), fold.parentElement.open]));
  const focused = old.contains(document.activeElement) && identity(document.activeElement);
  const scrolled = all(old, ".gn-scroll, pre").map((box) => box.scrollLeft);
  old.replaceWith(fresh);
  for (const fold of all(fresh, "summary")) fold.parentElement.open = folds.get(identity(fold)) ?? fold.parentElement.open;
  all(fresh, ".gn-scroll, pre").forEach((box, place) => (box.scrollLeft = scrolled[place] ?? 0));
  for (const listener of listeners) listener(fresh);
  const focusable = focused ? all(fresh, "a, button, select, summary, [tabindex]") : [];
  focusable.find((element) => identity(element) === focused)?.focus({ preventScroll: true });
}

function show(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  if (!page.querySelector("[data-part]")) return;
  if (!page.querySelector("[data-broken]") !== !document.querySelector("[data-broken]")) {
    return document.querySelector(STILL) || location.reload();
  }
  const name = (part) => part.id || part.className;
  const now = new Map([...document.querySelectorAll(PARTS)].map((part) => [name(part), part]));
  const before = drawn;
  drawn = new Map([...page.querySelectorAll(PARTS)].map((part) => [name(part), part.innerHTML]));
  for (const part of page.querySelectorAll(PARTS)) {
    const old = now.get(name(part));
    if (!old || old.querySelector(STILL)) continue;
    if (before.get(name(part)) === part.innerHTML) Object.assign(old.dataset, part.dataset);
    else replace(old, part);
  }
  document.title = page.title;
  document.dispatchEvent(new Event("gn-moved"));
}

export function redraw() {
  isStale = true;
  fetching ??= (async () => {
    while (isStale && !document.hidden) {
      isStale = false;
      const html = await read(location.href);
      // A button that is replaced under a finger would lose the tap.
      for (let waits = 0; isPressed && waits < 20; waits++) await new Promise((go) => setTimeout(go, 100));
      if (html) show(html);
      else setTimeout(redraw, 3000);
    }
  })().finally(() => (fetching = null));
  return fetching;
}

function hear(event) {
  const wasAway = document.body.classList.contains("gn-away");
  document.body.classList.toggle("gn-away", Boolean(event.away));
  if (event.away) return;
  // The event may overtake the answer to this page's own move.
  setTimeout(() => {
    for (const { seq, text } of event.news) if (!told.has(seq) && !document.hidden) toast(text);
  }, 300);
  if (wasAway || !event.first || event.seq !== seq()) redraw();
}

async function listen() {
  const address = `${TOP}api/events`;
  let wake;
  if (window.SharedWorker) {
    const { port } = new SharedWorker(new URL("stream.js", import.meta.url));
    port.onmessage = ({ data }) => hear(data);
    window.gnChannel = new BroadcastChannel(address);
    gnChannel.onmessage = ({ data }) => hear(data);
    let hiddenAt = Date.now();
    wake = () => {
      if (!document.hidden && Date.now() - hiddenAt > 20000) port.postMessage("again");
      hiddenAt = Date.now();
    };
  } else {
    await import("./stream.js");
    let stop;
    wake = () => {
      stop?.();
      stop = document.hidden ? null : gnListen(address, hear);
    };
    wake();
  }
  document.addEventListener("visibilitychange", () => {
    wake();
    if (isStale) redraw();
  });
}

document.addEventListener("pointerdown", () => (isPressed = true));
for (const end of ["pointerup", "pointercancel"]) {
  document.addEventListener(end, () => setTimeout(() => (isPressed = false), 50));
}
window.addEventListener("pageshow", (event) => event.persisted && redraw());
listen();
