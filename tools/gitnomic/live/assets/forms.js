// Turning a filled form into the command that it stands for.

let picks = 0;
// A second line would be a second command.
const oneLine = (text) => text.replace(/\s+/g, " ").trim();
const oneWord = (text) => (text.includes(" ") ? `"${text.replaceAll('"', "")}"` : text);

function isValue(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function picked(set) {
  return [...set.querySelectorAll(":checked")].sort((a, b) => a.dataset.pick - b.dataset.pick);
}

function wordsOf(blank) {
  if (blank.matches("fieldset")) return picked(blank).map((input) => input.value).join(" ");
  if (blank.type === "hidden") return blank.value;
  if (blank.dataset.kind === "words") return blank.value.split("\n").map(oneLine).filter(Boolean).map(oneWord).join(" ");
  const text = oneLine(blank.value);
  if (blank.dataset.kind === "value" && text && !isValue(text)) {
    return /^[-+]?\d+$/.test(text) ? String(BigInt(text)) : JSON.stringify(text);
  }
  return blank.dataset.kind === "word" ? oneWord(text) : text;
}

export function moveOf(form) {
  const blanks = [...form.querySelectorAll("[data-before]")].filter(wordsOf);
  const text = form.dataset.command + blanks.map((blank) => blank.dataset.before + wordsOf(blank)).join("");
  return { text, attachment: form.elements.attachment?.value ?? "" };
}

// Where several may be picked their order may matter, so each shows its place.
document.addEventListener("change", ({ target }) => {
  if (!target.matches(".gn-picks [type=checkbox]")) return;
  target.dataset.pick = ++picks;
  delete target.parentElement.dataset.place;
  picked(target.closest("fieldset")).forEach((input, place) => (input.parentElement.dataset.place = place + 1));
});
