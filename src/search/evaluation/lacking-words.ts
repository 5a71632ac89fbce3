import type { SearchDocument } from "../document.ts";
import { splitChunks, splitWords, toTerm } from "../keywords/terms.ts";
import { isFiller } from "../query.ts";

/** The query's words, small ones aside, that a document holds nowhere and in no inflection. */
export function lackingWords(query: string, { name, description, details }: SearchDocument): string[] {
  const held = new Set([name, description, ...details.flat()].flatMap(splitChunks).flatMap(splitWords).map(toTerm));
  const isLacking = (word: string): boolean => !isFiller(word) && !held.has(toTerm(word));
  const lacking = splitChunks(query).flatMap((chunk) => {
    const words = splitWords(chunk);
    // `GitHub` gives its parts and then itself. It is held if it is held whole, and is named once if no part is.
    const whole = words.length > 1 && words.at(-1) === words.slice(0, -1).join("") ? words.pop() : undefined;
    if (whole === undefined) return words.filter(isLacking);
    if (!isLacking(whole)) return [];
    return words.some((word) => held.has(toTerm(word))) ? words.filter(isLacking) : [whole];
  });
  return [...new Set(lacking)];
}
