import { splitChunks, splitWords, toTerm } from "./keywords/terms.ts";

export interface QueryWord {
  word: string;
  term: string;
  /** A stop word. It helps to order the documents that other words found, but finds none itself. */
  filler: boolean;
  /** Its weight. `WiFi` gives `wi`, `fi` and `wifi`, each below 1, so that they do not count as three words. */
  share: number;
}

export interface Query {
  /** One for each distinct term. */
  words: QueryWord[];
  /** The words of each sentence or clause, when there are several: each may ask for something else. */
  clauses: QueryWord[][];
}

const FILLERS = new Set(
  `a about after also am an and any are as at be been being but by can could did do does for from had has have he hello her
  here hey hi him his how i if in into is it its just me might my no not of on or our please she should so some such than thank thanks that
  the their them then there these they this those to us was we were what when where which who whom why will with would
  you your`.split(/\s+/),
);
const CLAUSE_BREAK = /[.!?;:]\s|[\n。！？；]|\s(?:then|also|finally)\s|, and\s/;
const MOST_CLAUSES = 12;
const COMPOUND_SHARE = 0.5;

export function isFiller(word: string): boolean {
  return FILLERS.has(word) || /^(\d+|[a-z])$/.test(word);
}

export function parseQuery(text: string): Query {
  const words = new Map<string, QueryWord>();
  const clauses = text.split(CLAUSE_BREAK).map((clause) => {
    const own = new Set<QueryWord>();
    for (const forms of splitChunks(clause).map(splitWords)) {
      for (const word of forms) {
        const term = toTerm(word);
        const entry = words.get(term) ?? { word, term, filler: true, share: 0 };
        entry.filler &&= isFiller(word);
        entry.share = Math.max(entry.share, forms.length > 1 ? COMPOUND_SHARE : 1);
        words.set(term, entry);
        own.add(entry);
      }
    }
    return [...own];
  });
  const telling = clauses.filter((clause) => clause.some(({ filler }) => !filler));
  return { words: [...words.values()], clauses: telling.length > 1 ? telling.slice(0, MOST_CLAUSES) : [] };
}
