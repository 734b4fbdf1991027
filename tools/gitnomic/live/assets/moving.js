// Making a move, and showing what came of it.

import { heardOf, redraw } from "./following.js";
import { play } from "./server.js";
import { tell, toast } from "./sheet.js";

const main = document.getElementById("gn-main");
let last;
let isBusy = false;

// A second tap while one move is on its way would be a second move.
export async function busy(button, work) {
  if (isBusy) return { ok: false };
  isBusy = true;
  button.setAttribute("aria-busy", "true");
  try {
    return await work();
  } finally {
    isBusy = false;
    button.removeAttribute("aria-busy");
  }
}

export function move(button, given, done = () => {}) {
  return busy(button, async () => {
    const sent = { ...given, ...(button.closest("[data-referee]") ? { as: "" } : {}) };
    const answer = await play("api/do", sent);
    last = { sent, done };
    heardOf(answer.records);
    tell(answer);
    if (answer.ok) done();
    if (answer.ok && !answer.html) for (const text of answer.brief.length ? answer.brief.slice(0, 3) : ["Done."]) toast(text);
    // The next thing to do may slide under the finger, and a double tap must not answer that too.
    main.classList.add("gn-settling");
    redraw().then(() => setTimeout(() => main.classList.remove("gn-settling"), 300));
  });
}

export const again = (button, attachment) => move(button, { ...last.sent, attachment }, last.done);
