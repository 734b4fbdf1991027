// Turns a secret into its two lines, as `gitnomic seal` does.

import { hex, sha256 } from "./sha256.js";

// The game drops these from every command, so a seal of a text that had them could never be opened.
const UNSEEN = /\x1b\[[\d;]{0,40}m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]/gu;
const part = (id) => document.getElementById(id);
let sealed = "";

function write() {
  const text = part("secret").value.replace(UNSEEN, "").normalize("NFC").replace(/[\s\x85]+/g, " ").trim();
  if (text === sealed) return;
  sealed = text;
  // Each text gets a salt of its own, or revealing one would let the next be guessed.
  const salt = hex(crypto.getRandomValues(new Uint32Array(4)));
  part("seal-line").value = `/seal ${sha256(`${salt} ${text}`)}`;
  part("reveal-line").value = `/reveal ${salt} ${text}`;
  const fits = [...text].length <= Number(part("sealer").dataset.longest);
  part("too-long").hidden = fits;
  part("lines").hidden = !text || !fits;
}

part("secret").addEventListener("input", write);
part("sealer").hidden = false;
write();
