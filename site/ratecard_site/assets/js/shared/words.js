// Matching typed words with names, however either is punctuated.

/** Split `Sonnet4.5` and `sonnet-4-5` alike, into ` sonnet 4 5 `. @param {string} text */
export const spaced = (text) => ` ${(text.toLowerCase().match(/\p{L}+|\d+/gu) ?? []).join(" ")} `;

/** A version's numbers stay together. Short words and numbers must begin a word, and all but the
 * last, which may be half typed, must end one. @param {string} text */
export function termsOf(text) {
  const terms = text.toLowerCase().match(/\p{L}+|\d+(?:[._ -]\d(?!\d))*/gu) ?? [];
  return terms.map((term, place) => {
    if (/^\p{L}{3}/u.test(term)) return term;
    return /^\d/.test(term) && place < terms.length - 1 ? spaced(term) : spaced(term).trimEnd();
  });
}

/** @param {string} words As `spaced` gives them. @param {string[]} terms */
export const holdsAll = (words, terms) => terms.every((term) => words.includes(term));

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
