import type { SearchDocument } from "../document.ts";
import { splitChunks, splitWords, toTerm } from "../keywords/terms.ts";
import { isFiller } from "../query.ts";

/** The query's words, small ones aside, that a document holds nowhere and in no inflection. */
export function lackingWords(query: string, document: SearchDocument): string[] {
  return wordsNotIn(textsOf(document), query, toTerm);
}

/** Those that it holds only in another inflection or another field, which not every client's search matches. */
export function wordsNotAsWritten(query: string, document: SearchDocument): string[] {
  const terms = new Set(textsOf(document).flatMap(splitChunks).flatMap(splitWords).map(toTerm));
  return wordsNotIn([document.name, document.description], query, (word) => word).filter((word) =>
    terms.has(toTerm(word)),
  );
}

function textsOf({ name, description, details }: SearchDocument): string[] {
  return [name, description, ...details.flat()];
}

function wordsNotIn(texts: readonly string[], query: string, formOf: (word: string) => string): string[] {
  const held = new Set(texts.flatMap(splitChunks).flatMap(splitWords).map(formOf));
  const isLacking = (word: string): boolean => !isFiller(word) && !held.has(formOf(word));
  const lacking = splitChunks(query).flatMap((chunk) => {
    const words = splitWords(chunk);
    // `GitHub` gives its parts and then itself. It is held if it is held whole, and is named once if no part is.
    const whole = words.length > 1 && words.at(-1) === words.slice(0, -1).join("") ? words.pop() : undefined;
    if (whole === undefined) return words.filter(isLacking);
    if (!isLacking(whole)) return [];
    return words.some((word) => held.has(formOf(word))) ? words.filter(isLacking) : [whole];
  });
  return [...new Set(lacking)];
}
