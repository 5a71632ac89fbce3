import { toTerm } from "../search/keywords/terms.ts";
import type { Tool } from "../toolset/types.ts";

/** In characters. */
const BUDGET = 400;
const SAMPLE = 1000;
const LONGEST_WORD = 20;
const DESCRIPTION_START = 120;
/** What a word counts for in a tool's tags or description, against 1 in its name. */
const PROSE_WEIGHT = 0.2;
/** What a tool's other words still count for, each time that one of its name's words is picked. */
const AFTER_PICK = 0.3;

/** Nearly every request has one of these, so they are always given. They say nothing of a tool's topic. */
const VERBS = ["get", "list", "read", "create", "add", "update", "delete"];
const FILLER =
  "about all also and any are based been but can each etc for from given has have how into its may mcp more new not one " +
  "only optional other over per provided return server set should specific specified such than that the their them " +
  "then there these this through tool use via was what when where which will with within you your";
const SKIPPED = new Set([...VERBS, ...FILLER.split(" ")].map(toTerm));

interface Keyword {
  text: string;
  /** Its weight in each tool that has it, by the tool's position. */
  weights: Map<number, number>;
  /** What it was worth when last weighed. That only falls, so most words need no weighing in a round. */
  worth: number;
}

/**
 * The words, best first, by which a client's own search should find the search tool, besides those in `said`. Such a search matches
 * whole words, and one is enough. So each pick is the word that speaks for the most tools that have no word yet.
 */
export function keywordsOf(tools: readonly Tool[], said: string): string {
  const step = Math.ceil(tools.length / SAMPLE);
  const sample = tools.filter((_, at) => at % step === 0);
  const keywords = candidatesIn(sample);
  const need = sample.map(() => 1);

  function take(term: string): void {
    for (const [at, weight] of keywords.get(term)?.weights ?? []) {
      need[at] = (need[at] ?? 0) * (1 - weight * (1 - AFTER_PICK));
    }
    keywords.delete(term);
  }
  function worth({ text, weights }: Keyword): number {
    let sum = 0;
    for (const [at, weight] of weights) sum += weight * (need[at] ?? 0);
    return sum / Math.sqrt(text.length + 1);
  }

  // Codex does not part words at `_`, and Claude Code does not find `user` in `users`.
  for (const word of said.toLowerCase().split(/[^\p{L}\p{N}_]+/u)) {
    if (keywords.get(toTerm(word))?.text === word) take(toTerm(word));
  }
  let picked = VERBS.join(" ");
  for (;;) {
    let best = { term: "", text: "", worth: 0 };
    for (const [term, keyword] of keywords) {
      if (keyword.worth <= best.worth) continue;
      keyword.worth = picked.length + keyword.text.length < BUDGET ? worth(keyword) : 0;
      if (keyword.worth > best.worth) best = { term, text: keyword.text, worth: keyword.worth };
    }
    if (best.worth === 0) return picked;
    picked += ` ${best.text}`;
    take(best.term);
  }
}

/** By stem, each in its shortest spelling. */
function candidatesIn(tools: readonly Tool[]): Map<string, Keyword> {
  const keywords = new Map<string, Keyword>();
  const terms = new Map<string, string>();
  tools.forEach(({ definition: { name, description }, origin, shortName, target = "", tags = [] }, at) => {
    const start = typeof description === "string" ? description.slice(0, DESCRIPTION_START) : "";
    // The last word may be cut, and an address is no prose.
    const prose = (start.length < DESCRIPTION_START ? start : start.replace(/\S+$/, "")).replace(/\S+:\/\/\S*/g, "");
    const texts = [
      [[target, ...tags, prose].join(" "), PROSE_WEIGHT],
      [origin?.name ?? shortName ?? name, 1],
    ] as const;
    for (const [text, weight] of texts) {
      for (const word of wordsOf(text)) {
        const term = terms.get(word) ?? toTerm(word);
        terms.set(word, term);
        if (word.length < 3 || word.length > LONGEST_WORD || SKIPPED.has(term)) continue;
        const keyword = keywords.get(term) ?? { text: word, weights: new Map<number, number>(), worth: Infinity };
        if (word.length < keyword.text.length) keyword.text = word;
        keyword.weights.set(at, weight);
        keywords.set(term, keyword);
      }
    }
  });
  return keywords;
}

/** `getInvoice` is two words, and `GitHub` or `OAuth` in prose is one. */
export function wordsOf(text: string): string[] {
  return text
    .replace(/\S+/g, (chunk) =>
      /^\p{Lu}/u.test(chunk) && chunk !== text ? chunk : chunk.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2"),
    )
    .toLowerCase()
    .split(/[^\p{L}\p{M}]+/u);
}
