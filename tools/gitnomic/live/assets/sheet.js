// The sheet that slides up for a form or an answer, and the notes that come and go.

import { make } from "./elements.js";
import { enliven } from "./rulebook.js";
import { located } from "./server.js";

const part = (name) => document.getElementById(`gn-${name}`);
const MOST_TOASTS = 3;

export function toast(text) {
  const note = make("p", { onclick: () => note.remove() }, text);
  part("toasts")?.append(note);
  while (part("toasts")?.children.length > MOST_TOASTS) part("toasts").firstChild.remove();
  setTimeout(() => note.remove(), 3000 + 30 * Math.min(text.length, 200));
}

// `content` is the server's HTML, or nodes.
function fill(holder, content) {
  if (typeof content === "string") holder.innerHTML = located(content);
  else holder.replaceChildren(...content);
  enliven(holder);
  if (!part("sheet").open) part("sheet").showModal();
}

export function ask(content) {
  part("answer").replaceChildren();
  fill(part("asking"), content);
  part("asking").querySelector("[required], .gn-picks input, .gn-primary")?.focus();
}

// After a refusal the form stays, with all that was typed into it.
export function tell({ ok, html, reason }) {
  if (ok || !part("sheet").open) part("asking").replaceChildren();
  if (ok && !html) return close();
  fill(part("answer"), html || [make("p", { className: "gn-notice gn-rejected", role: "alert" }, reason)]);
  part("answer").scrollIntoView({ block: "nearest" });
}

const close = () => part("sheet").close();

part("sheet")?.addEventListener("click", ({ target }) => target.matches(".gn-close") && close());
