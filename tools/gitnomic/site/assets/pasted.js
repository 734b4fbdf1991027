// Reading a pasted ruleset, and finding the changes that lead to it from the current one.

import { PLACEHOLDER, filled, settingText, settingValue } from "./changes.js";
import { lifted, matches, putBack, sameWords, wordsOf } from "./words.js";

const ID = String.raw`(?<id>[\p{L}\p{N}](?:[\p{L}\p{N}_./-]*[\p{L}\p{N}])?)`;
const REST = String.raw`(?:\*\*)?(?:\s*[.:)–—-](?:\*\*)?(?:\s+|$)|\s+|$)(?<rest>.*)`;
const MARKS = /^\[((?:im)?mutable)\b[^\]]*\]$/i;
const GROUP = /^[#*\s]*((?:im)?mutable) rules\W*$/i;

// The ways that a rule may begin, the surest first. In a `titled` one the line holds no text.
const STYLES = [
  { titled: true, underlined: true, start: new RegExp(`^Rule ${ID}(?::\\s*|$)(?<rest>.*)`, "u") },
  { titled: true, start: new RegExp(`^#+\\s+(?:Rule\\s+)?${ID}${REST}`, "iu") },
  { start: new RegExp(`^(?:\\*\\*)?Rule\\s+${ID}${REST}`, "iu") },
  { start: new RegExp(`^(?:\\*\\*)?${ID}${REST}`, "u") },
];

const shape = (id) => id.toLowerCase().replace(/^.*\//, "").replace(/\d+[a-z]?/g, "0");

export function plainRuleset(rules) {
  const written = rules.map((rule) => {
    const heading = `Rule ${rule.ref}${rule.title && `: ${rule.title}`}`;
    const text = filled(rule.prose, rule.settings);
    const line = "-".repeat(Math.min(heading.length, 60));
    return `${heading}\n${line}\n[${rule.mutable ? "mutable" : "immutable"}]\n\n${text}\n`;
  });
  return written.join("\n\n");
}

function starts(lines, style, shapes) {
  const found = [];
  lines.forEach((line, at) => {
    const { id, rest } = line.trimEnd().match(style.start)?.groups ?? {};
    if (!id) return;
    if (style.underlined) {
      if (/^-{3,}\s*$/.test(lines[at + 1] ?? "")) found.push({ at, id, rest, skip: 2 });
      return;
    }
    // A wrapped line may begin with a citation, and a list inside a rule with a number.
    const marked = style.titled || /^\W*(rule\s+)?\S+?(\*\*)?\s*([.:)–—]|$)/i.test(line);
    const apart = style.titled || !lines[at - 1]?.trim() || /[.:!?)"”]\s*$/.test(lines[at - 1]);
    const last = found.at(-1)?.id;
    const backwards = /^\d+$/.test(id) && Number(id) <= Number(last);
    if (!shapes.has(shape(id)) || !marked || !apart || (backwards && style === STYLES.at(-1))) return;
    found.push({ at, id, rest, skip: 1 });
  });
  return found;
}

// The rules of a paste, each with `id`, `text`, and where it says so `title` and `mutable`.
export function readRuleset(paste, rules) {
  const cleaned = paste.replace(/^\ufeff/, "").replace(/\u00a0/g, " ");
  // Copying from a code viewer leaves lines that hold nothing but bars.
  const lines = cleaned.split(/\r\n?|\n/).filter((line) => !/^\|+$/.test(line.trim()));
  const shapes = new Set(rules.map((rule) => shape(rule.ref)));
  const readings = STYLES.map((style) => ({ style, found: starts(lines, style, shapes) }));
  const most = Math.max(...readings.map(({ found }) => found.length));
  const { style, found } = readings.find(({ style, found }) => found.length >= (style.titled ? 1 : most));
  const group = (upTo) => lines.slice(0, upTo).findLast((line) => GROUP.test(line))?.match(GROUP)[1];
  return found.map((start, place) => {
    const { at, rest, skip } = start;
    // Rules that share a number are told apart by a letter, as when a game is moved in.
    const twins = found.filter((other) => other.id === start.id);
    const id = start.id + (twins.length > 1 ? String.fromCharCode(97 + (twins.indexOf(start) % 26)) : "");
    const body = lines.slice(at + skip, found[place + 1]?.at);
    // What heads the next book or group belongs to no rule.
    const heads = body.findIndex((line, n) => GROUP.test(line) || (style.underlined && /^={3,}\s*$/.test(body[n + 1] ?? "")));
    if (heads >= 0) body.length = heads;
    const kind = MARKS.test(body[0]?.trim()) ? body.shift().trim().match(MARKS)[1] : group(at);
    const known = rules.find((rule) => rule.ref.toLowerCase() === id.toLowerCase());
    const words = rest.replace(/\*\*$/, "").trim();
    const short = words.length < 80 && !/[.,;:!?]$/.test(words) && !body[0]?.trim() && body.join("").trim();
    const titled = style.titled || (known ? words === known.title : short);
    const text = [titled ? "" : rest, ...body].join("\n").replace(/^\s*\n/, "").trimEnd();
    return { id, text, title: titled ? words : "", mutable: kind && kind.toLowerCase() === "mutable" };
  });
}

// A paste has numbers where the rule has settings. Each that is still there goes back to being its
// setting, and one that was changed where it stood becomes a change of that setting.
function withSettings(rule, text, maySet = true) {
  if (sameWords(text, filled(rule.prose, rule.settings))) return { prose: rule.prose, values: {} };
  const before = [];
  const spans = [];
  rule.prose.split(PLACEHOLDER).forEach((piece, index) => {
    const setting = index % 2 === 1 && Object.hasOwn(rule.settings, piece);
    const words = wordsOf(setting ? settingText(rule.settings[piece]) : index % 2 ? `{{ ${piece} }}` : piece);
    if (setting && words.length) spans.push({ name: piece, start: before.length, end: before.length + words.length });
    before.push(...words);
  });
  const after = wordsOf(text);
  const places = matches(before, after);
  for (const span of spans) {
    const own = places.slice(span.start, span.end);
    const [left, right] = [span.start ? places[span.start - 1] : -1, places[span.end] ?? after.length];
    if (own.every((place, n) => place >= 0 && place === own[0] + n)) span.at = [own[0], own.at(-1) + 1];
    else if ((left >= 0 || !span.start) && right > left + 1 && typeof rule.settings[span.name] === "number") {
      span.at = [left + 1, right];
    }
    span.value = span.at && after.slice(...span.at).join("");
  }
  const values = {};
  for (const { name, at, value } of spans.toReversed()) {
    const old = rule.settings[name];
    const agreed = spans.every((other) => other.name !== name || other.value === value);
    const kept = at && sameWords(value, settingText(old));
    if (!kept && !(maySet && at && agreed && settingValue(old, value) !== undefined)) continue;
    if (!kept) values[name] = value;
    after.splice(at[0], at[1] - at[0], `{{ ${name} }}`);
  }
  return { prose: after.join(""), values };
}

// Only the words can change a setting. An example that was left alone follows them, and as in any
// amendment the examples stay unless others are given.
function reworded({ prose, settings }, text) {
  if (sameWords(text, filled(prose, settings))) return { prose, values: {} };
  const [[was, old], [now, given]] = [prose, text].map(lifted);
  const words = given.length ? was : putBack(was, []).trim();
  const { prose: frame, values } = withSettings({ prose: words, settings }, now);
  if (!given.length) return { prose: sameWords(frame, words) ? prose : [frame, ...old].join("\n\n"), values };
  const examples = given.map(
    (example, place) =>
      old.find((one) => [settings, { ...settings, ...values }].some((each) => sameWords(example, filled(one, each)))) ??
      withSettings({ prose: old[place] ?? "", settings }, example, false).prose,
  );
  return { prose: putBack(frame, examples), values };
}

export function changesTo(pasted, rules) {
  const changes = [];
  const left = new Set(rules);
  const group = (rule) => `${rule.book} ${rule.mutable}`;
  const groups = new Set();
  for (const { id, title, text, mutable } of pasted) {
    const rule = [...left].find((other) => other.ref.toLowerCase() === id.toLowerCase());
    if (!rule) {
      const [book, own] = id.includes("/") ? id.split("/") : ["main", id];
      const alike = rules.filter((other) => other.book === book && shape(other.ref) === shape(id));
      const usual = !alike.length || alike.some((other) => other.mutable);
      changes.push({ kind: "enact", id: own, title, text, book, mutable: mutable ?? usual });
      groups.add(group(changes.at(-1)));
      continue;
    }
    left.delete(rule);
    groups.add(group(rule));
    const { prose, values } = reworded(rule, text);
    const retitled = title && title !== rule.title;
    if (retitled || !sameWords(prose, rule.prose)) {
      changes.push({ kind: "amend", key: rule.key, text: prose, ...(retitled && { title }) });
    }
    for (const [name, value] of Object.entries(values)) changes.push({ kind: "set", key: rule.key, name, value });
    if (mutable !== undefined && mutable !== rule.mutable) changes.push({ kind: "transmute", key: rule.key });
  }
  // A paste of the mutable rules alone does not mean that the immutable ones should go.
  const repealed = [...left].filter((rule) => groups.has(group(rule)));
  return [...repealed.map((rule) => ({ kind: "repeal", key: rule.key })), ...changes];
}
