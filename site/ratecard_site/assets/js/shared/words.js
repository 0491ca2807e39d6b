// Matching typed words with names, however either is punctuated.

const LETTERS = String.raw`\p{L}{2,}`;
const SIZE = String.raw`\d+(?:\.\d+)?[a-z]{1,2}(?![a-z])`;
const VERSION = String.raw`[a-z]?\d+(?:[._ -]\d(?!\d|[a-z]{1,2}(?![a-z])|\.\d+b))*`;
const WORD = new RegExp(String.raw`${LETTERS}|${SIZE}|${VERSION}|\p{L}`, "gu");

/** Split `Sonnet4.5`, `sonnet-4-5` and `sonnet v4.5` alike. `o3`, `4o` and `70b` are whole words.
 * @param {string} text */
export const wordsOf = (text) =>
  (text.toLowerCase().match(WORD) ?? []).map((word) =>
    word.replace(/^v(?=\d)/, "").replace(/[_ -]/g, "."),
  );

/** @param {string} text */
export const searchable = (text) => ` ${wordsOf(text).join(" ")} `;

/** A version is found by its first numbers.
 * @param {string} words As `searchable` gives them. @param {string} term */
export const holdsWhole = (words, term) =>
  words.includes(` ${term} `) || words.includes(` ${term}.`);

/** For what is half typed. A short term must still begin a word. @param {string} words @param {string} term */
export const holdsPart = (words, term) =>
  words.includes(/^\p{L}{3}|\./u.test(term) ? term : ` ${term}`);

/** @param {string} words @param {string[]} terms */
export const holdsAll = (words, terms, holds = holdsWhole) =>
  terms.length > 0 && terms.every((term) => holds(words, term));

/** Tell whether one slip (a letter too many, missing, wrong or swapped) parts two words.
 * @param {string} typed @param {string} word */
export function isOneSlipFrom(typed, word) {
  let at = 0;
  while (at < typed.length && typed[at] === word[at]) at++;
  const [a, b] = [typed.slice(at), word.slice(at)];
  return (
    a.slice(1) === b ||
    a === b.slice(1) ||
    a.slice(1) === b.slice(1) ||
    a[1] + a[0] + a.slice(2) === b
  );
}
