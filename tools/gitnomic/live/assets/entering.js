// Signing in by a link, and picking a name.

import { play, post, TOP } from "./server.js";

const holder = document.getElementById("gn-enter");
const form = holder.querySelector("form");
const why = document.getElementById("gn-why");
let secret = location.hash.slice(1);

function offer(...kinds) {
  for (const part of form.querySelectorAll("[data-for]")) part.hidden = !kinds.some((kind) => part.dataset.for.includes(kind));
  form.elements.name.required = !form.elements.name.parentElement.hidden;
  form.hidden = false;
  if (form.elements.name.required) form.elements.name.focus();
}

function refuse(reason) {
  why.textContent = reason;
  why.hidden = false;
}

async function enter(role) {
  // A name is one word.
  const name = form.elements.name.value.trim().replace(/\s+/g, "-");
  const signed = secret ? await post("sign-in", { secret, name }) : { ok: true };
  if (!signed.ok) return refuse(signed.reason);
  secret = "";
  history.replaceState(null, "", location.pathname);
  const joined = role === "guest" ? await play("api/do", { text: `/join as ${name}` }) : signed;
  if (joined.ok) return location.replace(TOP);
  refuse(joined.reason);
  document.getElementById("gn-linking").hidden = false;
}

const nameless = { ok: true, role: "guest" };
const link = secret ? await post("peek", { secret }) : holder.dataset.stage === "nameless" ? nameless : { ok: false };
if (link.ok) {
  holder.querySelector("[data-name]").textContent = link.name;
  holder.querySelector("[data-present]").textContent = link.present;
  const kind = link.role === "guest" ? "guest" : link.name ? "named" : "founder";
  offer(kind, ...(link.present && link.present !== link.name ? ["present"] : []));
  form.onsubmit = async (event) => {
    event.preventDefault();
    const button = form.querySelector("button");
    button.disabled = true;
    await enter(link.role);
    button.disabled = false;
  };
  if (link.at_once) form.requestSubmit();
} else if (holder.dataset.stage === "in" && !secret) {
  location.replace(TOP);
} else {
  if (link.reason) refuse(link.reason);
  document.getElementById("gn-reading").hidden = false;
}
// Opening a second link changes only the fragment, which loads nothing.
addEventListener("hashchange", () => location.reload());
