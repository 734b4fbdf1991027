// Comparing two texts word by word.

// Matching takes time and memory with the square of the length, so past this a passage is replaced.
const MOST_PAIRS = 4_000_000;
const EXAMPLE = /^ {0,3}(`{3,}|~{3,})[ \t]*example\b[^]*?^ {0,3}\1[`~]* *$/gim;

export const wordsOf = (text) => text.match(/[\p{L}_]+|\p{N}+|\s+|[^]/gu) ?? [];
const plain = (word) => word.trim() || " ";

// For each word of `before`, its place in `after`, or -1 if it has gone.
export function matches(before, after) {
  const [a, b] = [before.map(plain), after.map(plain)];
  const places = a.map(() => -1);
  let [start, endA, endB] = [0, a.length, b.length];
  while (start < endA && start < endB && a[start] === b[start]) places[start] = start++;
  // Matching from the end pairs the wrong full stops, so it is done only to save time.
  const large = () => (endA - start) * (endB - start) > MOST_PAIRS / 40;
  while (large() && a[endA - 1] === b[endB - 1]) places[--endA] = --endB;
  const [rows, columns] = [endA - start, endB - start];
  if (rows * columns > MOST_PAIRS) return places;
  const longest = Array.from({ length: rows + 1 }, () => new Uint16Array(columns + 1));
  const worth = (i, j) => (a[start + i] !== b[start + j] ? 0 : a[start + i] === " " ? 1 : 3);
  for (let i = rows - 1; i >= 0; i--) {
    for (let j = columns - 1; j >= 0; j--) {
      const kept = worth(i, j) && longest[i + 1][j + 1] + worth(i, j);
      longest[i][j] = Math.max(kept, longest[i + 1][j], longest[i][j + 1]);
    }
  }
  for (let i = 0, j = 0; i < rows && j < columns; ) {
    if (worth(i, j) && longest[i][j] === longest[i + 1][j + 1] + worth(i, j)) {
      places[start + i++] = start + j++;
    } else if (longest[i + 1][j] >= longest[i][j + 1]) i++;
    else j++;
  }
  return places;
}

// Pairs of "same", "del" or "ins", and text.
export function redline(oldText, newText) {
  const [before, after] = [oldText, newText].map((text) => wordsOf(unwrapped(text)));
  const places = matches(before, after);
  const pieces = [];
  let [gone, come, next] = ["", "", 0];
  const flush = () => {
    if (gone) pieces.push(["del", gone]);
    if (come) pieces.push(["ins", come]);
    gone = come = "";
  };
  places.forEach((place, index) => {
    if (place < 0) return void (gone += before[index]);
    come += after.slice(next, place).join("");
    next = place + 1;
    // A lone space between two changes reads better as part of one change.
    if ((gone || come) && !after[place].trim() && places[index + 1] !== place + 1) {
      [gone, come] = [gone + before[index], come + after[place]];
      return;
    }
    flush();
    if (pieces.at(-1)?.[0] === "same") pieces.at(-1)[1] += after[place];
    else pieces.push(["same", after[place]]);
  });
  come += after.slice(next).join("");
  flush();
  return pieces;
}

// The text with a mark for each example, and those examples with their fences.
export const lifted = (text) => [text.replace(EXAMPLE, "\0"), text.match(EXAMPLE) ?? []];
export const putBack = (words, [...examples]) => words.replaceAll("\0", () => examples.shift() ?? "");

// Lines that were only wrapped are joined, so that the text fits any box.
export function unwrapped(text) {
  const [words, examples] = lifted(text);
  if (/```|~~~|^\s*\|/m.test(words)) return text;
  return putBack(words.replace(/(?<=[^\s\0] ?)\n(?![\n\0 \t=]|[-+*>#|]|\d+[.)] )/g, " "), examples);
}

export const sameWords = (a, b) => a.trim().split(/\s+/).join(" ") === b.trim().split(/\s+/).join(" ");
