// Speaking to the server.

export const TOP = new URL("../../", import.meta.url).href;
const TRIES = 4;
const AWAY = { ok: false, unsure: true, reason: "The server did not answer. Nothing is lost: try again in a moment." };
// The id of each move that has had no answer. Sent again under it, the move is played only once.
const unanswered = new Map();

// The server has escaped all that players wrote, so only its own links can spell this.
export const located = (html) => html.replaceAll("<top>", TOP);

export async function post(route, body = {}) {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(TOP + route, { method: "POST", headers, body: JSON.stringify(body) });
    if (response.status === 413) return { ok: false, reason: "That is too long to send." };
    return { ...(await response.json()), unsure: response.status >= 500 };
  } catch {
    return AWAY;
  }
}

export async function play(route, move) {
  const key = JSON.stringify([route, move]);
  // Plain HTTP has no `randomUUID`.
  if (!unanswered.has(key)) unanswered.set(key, crypto.getRandomValues(new Uint32Array(4)).join("-"));
  const body = { ...move, id: unanswered.get(key), draw: true };
  for (let tries = 1; ; tries++) {
    const answer = await post(route, body);
    if (!answer.unsure) unanswered.delete(key);
    if (!answer.unsure || tries === TRIES) return answer;
    await new Promise((resolve) => setTimeout(resolve, 500 * tries));
  }
}

// The text at an address, or null.
export async function read(address) {
  try {
    const response = await fetch(address);
    return response.headers.get("content-type")?.startsWith("text/html") ? await response.text() : null;
  } catch {
    return null;
  }
}
