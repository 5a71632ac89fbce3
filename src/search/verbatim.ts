import { hashOf } from "../system/random.ts";
import type { SearchDocument } from "./document.ts";
import { intList } from "./keywords/int-list.ts";

type Names = Pick<SearchDocument, "name" | "aliases">;

/** Finds the documents whose name is the query: exactly first, then ignoring case and punctuation, then by an alias. */
export function nameFinder(documents: readonly Names[]): (query: string) => number[] {
  // A scan of hashes is quick, and a map of 200,000 keys would take much longer to make.
  const [hashList, holderList] = [intList(), intList()];
  documents.forEach(({ name, aliases }, at) => {
    for (const text of [name, ...aliases]) {
      hashList.push(hashOf(nameKey(text)));
      holderList.push(at);
    }
  });
  const [hashes, holders] = [hashList.toArray(), holderList.toArray()];

  return (query) => {
    const key = nameKey(query);
    const hash = hashOf(key) | 0;
    const distances = new Map<number, number>();
    for (let entry = hashes.indexOf(hash); entry !== -1; entry = hashes.indexOf(hash, entry + 1)) {
      const at = holders[entry] ?? 0;
      const { name = "", aliases = [] } = documents[at] ?? {};
      const tests = [name === query, name === query.trim(), nameKey(name) === key, aliases.map(nameKey).includes(key)];
      if (tests.includes(true)) distances.set(at, tests.indexOf(true));
    }
    return [...distances].sort(([, a], [, b]) => a - b).map(([at]) => at);
  };
}

/** Gives the first `most` texts that contain a query, whatever its case. */
export function substringFinder(texts: readonly string[]): (query: string, most: number) => number[] {
  const lowered = texts.map((text) => text.toLowerCase());
  // One search of all the bytes is many times faster than a search of each string.
  const joined = Buffer.alloc(lowered.reduce((size, text) => size + Buffer.byteLength(text), 0));
  const ends = new Int32Array(texts.length);
  lowered.forEach((text, at) => {
    const start = ends[at - 1] ?? 0;
    ends[at] = start + joined.write(text, start);
  });

  return (query, most) => {
    const part = Buffer.from(query.trim().toLowerCase());
    const found: number[] = [];
    let at = 0;
    for (let place = joined.indexOf(part); place !== -1 && found.length < most; ) {
      while (place >= (ends[at] ?? Infinity)) at++;
      const end = ends[at] ?? Infinity;
      if (place + part.length <= end) found.push(at);
      place = joined.indexOf(part, end);
    }
    return found;
  };
}

function nameKey(name: string): string {
  return name.toLowerCase().replace(/[\s_.,:;/"'`()?!-]+/g, "") || name.trim();
}
