import { stem } from "porter2";

/** Scripts that put no space between words, or glue particles to them. */
const UNSPACED =
  "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\u30fc\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const UNSPACED_RUN = new RegExp(`([${UNSPACED}]+)`, "u");
const CHUNK = /[\p{L}\p{N}\p{M}]+/gu;
const ASCII_CHUNK = /[A-Za-z0-9]+/g;
const NOT_ASCII = /[^ -~\s]/;
const CLITIC = /(?<=\p{L})['’](?:s|d|m|t|ll|re|ve)\b/giu;
/** Marks that people leave out when they type. */
const ACCENTS = /(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Hebrew}\p{sc=Arabic}])\p{M}+/gu;
/** `getURLs` is `get` and `URLs`; `HTTPServer` is `HTTP` and `Server`; `sha256` is `sha` and `256`. */
const WORD_BREAK =
  /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}(?!s(?!\p{Ll}))\p{Ll})|(?<=\p{L})(?=\p{N})|(?<=\p{N})(?=\p{L})/u;

/** No word is longer. Beyond this a chunk is data, such as a hash, and only its start counts. */
const LONGEST_WORD = 64;

/** Runs of letters and digits, with their case. */
export function splitChunks(text: string): string[] {
  const bare = text.includes("'") || text.includes("’") ? text.replace(CLITIC, "") : text;
  return (NOT_ASCII.test(bare) ? bare.normalize("NFKC").match(CHUNK) : bare.match(ASCII_CHUNK)) ?? [];
}

/** A chunk's words in lower case. One made of parts also counts whole, so `GitHub` matches `github`. */
export function splitWords(chunk: string): string[] {
  if (/^[A-Z]?[a-z]{1,63}$/.test(chunk)) return [chunk.toLowerCase()];
  return chunk.split(UNSPACED_RUN).flatMap((run, at) => {
    if (at % 2 === 1) return characterPairs(run);
    const bare = run
      .slice(0, 4 * LONGEST_WORD)
      .normalize("NFD")
      .replace(ACCENTS, "")
      .normalize("NFC");
    const parts = bare.split(WORD_BREAK);
    return (parts.length > 1 ? [...parts, bare] : parts).filter(Boolean).map(folded);
  });
}

/** The form under which a word is indexed. */
export function toTerm(word: string): string {
  return /^[a-z]+$/.test(word) ? stem(word) : word;
}

function folded(word: string): string {
  return word.slice(0, LONGEST_WORD).toLowerCase().replaceAll("ß", "ss");
}

function characterPairs(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((second, at) => characters[at] + second);
}
