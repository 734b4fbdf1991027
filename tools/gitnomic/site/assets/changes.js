// Changes, and the proposal file that spells them. Nothing here touches the page.
//
// A change has a `kind` and, unless it enacts, the `key` of its rule. "amend" adds `text` and maybe
// `title`; "set" adds `name` and `value`, as typed; "enact" adds `title`, `text`, `mutable`, `book`
// and maybe `id`. "include" has no key either, and adds the `name`, `title` and `summary` of one of
// the library's proposals. "once" has only `text`.

import { sameWords } from "./words.js";

export const PLACEHOLDER = /\{\{ *([A-Za-z_]\w*) *\}\}/g;
const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;

export const oneLine = (text) => text.trim().replace(/\s+/g, " ");
// The engine straightens curly quotes in a heading, which would end the string early.
const quoted = (value) =>
  JSON.stringify(value).replace(/[“”„‟‘’‚‛]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);
const yaml = (lines) => "```yaml\n" + lines + "\n```";

export function settingText(value) {
  if (Array.isArray(value)) return value.map(settingText).join(", ");
  return typeof value === "string" ? value : JSON.stringify(value);
}

export const typed = (value) => (typeof value === "string" ? value : JSON.stringify(value));

export const filled = (prose, settings) =>
  prose.replace(PLACEHOLDER, (all, name) => (Object.hasOwn(settings, name) ? settingText(settings[name]) : all));

// The value that `text` gives a setting that is now `old`; undefined if it cannot have it.
export function settingValue(old, text) {
  if (typeof old === "string") return oneLine(text);
  try {
    let whole = true;
    const value = JSON.parse(text, (_, part) => {
      whole &&= typeof part !== "number" || Number.isSafeInteger(part);
      return part;
    });
    const alike = old === null || (typeof value === typeof old && Array.isArray(value) === Array.isArray(old));
    return whole && alike && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

// Text that can stand under a heading. A heading of its own that would end the change is lowered,
// and a fence that is left open is closed.
export function contained(text) {
  let fence = "";
  const lines = [];
  for (const line of text.replace(/\r\n?/g, "\n").replace(/^\s*\n/, "").trimEnd().split("\n")) {
    const mark = line.match(FENCE)?.[1];
    if (fence) {
      if (mark?.startsWith(fence) && line.trim() === mark) fence = "";
    } else if (mark) {
      fence = mark;
    } else if (/^ {0,3}(-+|=+)\s*$/.test(line) && lines.at(-1)?.trim()) {
      lines.push("");
    } else if (/^ {0,3}#{1,2}(\s|$)/.test(line)) {
      lines.push(line.replace(/^ *#+/, "###"));
      continue;
    }
    lines.push(line);
  }
  return [...lines, ...(fence ? [fence] : [])].join("\n");
}

// Why a change cannot go in the file yet, or "".
export function obstacle(change, rule, others) {
  if (change.kind === "enact" && !change.title.trim() && !change.id) return "Give the rule a title.";
  if ("text" in change && !change.text.trim()) {
    if (change.kind === "once") return "Say what is to be done.";
    return rule ? "A rule needs some text. To remove it, repeal it." : "Write the rule.";
  }
  if (rule && change.kind !== "repeal" && others.some((o) => o.key === rule.key && o.kind === "repeal")) {
    return "This proposal also repeals the rule. Remove one change or the other.";
  }
  if (change.kind === "amend") {
    if (sameWords(change.text, rule.prose) && !change.title) return "The text is unchanged.";
    const unknown = [...change.text.matchAll(PLACEHOLDER)].find(([, name]) => !Object.hasOwn(rule.settings, name));
    if (unknown && (rule.coded || Object.keys(rule.settings).length)) {
      return `The rule has no setting called ${unknown[1]}.`;
    }
  }
  if (change.kind === "set") {
    const old = rule.settings[change.name];
    const value = settingValue(old, change.value);
    if (value === undefined) {
      return typeof old === "number" ? "Give a whole number." : `Give a value like ${JSON.stringify(old)}.`;
    }
    if (JSON.stringify(value) === JSON.stringify(old)) return "The value is unchanged.";
  }
  return "";
}

function enactment(change, rules) {
  const title = oneLine(change.title);
  // Some titles would be read as part of the heading's own wording, so they are given apart.
  const safe = title.replace(/["“”„‟]/g, "'").replace(/[\s#]+$/, "");
  const awkward = /^(im)?mutable\b/i.test(safe);
  const front = [
    ...(safe === title ? [] : [`title: ${quoted(title)}`]),
    ...(change.id ? [`id: ${quoted(change.id)}`] : []),
  ].join("\n");
  const name = awkward ? `"${safe}"` : safe || `Rule ${change.id ?? ""}`.trim();
  // Where no book is named the rules may choose one, so `main` goes unsaid only while it is the only one.
  const only = change.book === "main" && [...rules.values()].every((rule) => rule.book === "main");
  const book = change.book && !only ? ` in "${change.book}"` : "";
  const heading = `## Enact ${change.mutable ? "" : "immutable "}${name}${book}`;
  return [heading, front && yaml(front), contained(change.text)];
}

function spelled(change, rules) {
  const rule = rules.get(change.key);
  switch (change.kind) {
    case "enact":
      return enactment(change, rules);
    case "include":
      return [`## Include library:${change.name}`];
    case "once":
      return ["## Once", contained(change.text)];
    case "amend":
      return [`## Amend ${rule.ref}`, change.title && yaml(`title: ${quoted(change.title)}`), contained(change.text)];
    case "set":
      return [`## Set ${rule.ref} ${change.name} = ${quoted(settingValue(rule.settings[change.name], change.value))}`];
    default:
      return [`## ${change.kind === "repeal" ? "Repeal" : "Transmute"} ${rule.ref}`];
  }
}

export function proposalFile({ title, why, emergency, marks = {} }, changes, rules) {
  const given = Object.entries(marks).filter(([, value]) => value.trim());
  const front = [...(emergency ? ["emergency: true"] : []), ...given.map(([name, value]) => `${name}: ${quoted(oneLine(value))}`)];
  // A heading in the reasons could be taken for a change.
  const reasons = contained(why).replace(/^( {0,3})#/gm, "$1\\#");
  const parts = [
    front.length ? `---\n${front.join("\n")}\n---` : "",
    `# ${oneLine(title)}`,
    reasons,
    ...changes.flatMap((change) => spelled(change, rules)),
  ];
  return parts.filter(Boolean).join("\n\n") + "\n";
}

export function fileName(title) {
  const words = title.toLowerCase().replace(/[^a-z0-9]+/g, "-").slice(0, 40).replace(/^-+|-+$/g, "");
  // The engine passes over a README, and keeps names that are only a number for decided proposals.
  return `${/[a-z]/.test(words) && words !== "readme" ? words : `proposal-${words || "new"}`}.md`;
}
