import { plural } from "../system/words.ts";
import type { Tool } from "../toolset/types.ts";
import { wordsOf } from "./keywords.ts";

const BUDGET = 170;
const LONGEST_TOPIC = 48;
const SAMPLE = 2000;
const COMMON_VERBS = new Set(["add", "and", "create", "delete", "for", "get", "list", "set", "the", "update"]);

/**
 * Briefly describes the tools that a search covers: by their targets, else their names, else the words that their names
 * use most. A model that is not told this tends to conclude that no tool exists.
 */
export function describeReach(tools: readonly Tool[]): string {
  const total = plural(tools.length, "tool");
  const targets = byFrequency(tools.flatMap(({ target }) => target ?? []));
  if (targets.length > 1) return `${total} for ${fit(targets)}`;
  const names = tools.slice(0, SAMPLE).map(({ definition }) => definition.name);
  if (names.join(", ").length <= BUDGET) return names.length === 0 ? total : `${total}: ${names.join(", ")}`;
  const words = tools.slice(0, SAMPLE).flatMap(({ definition, origin }) => wordsOf(origin?.name ?? definition.name));
  const topics = [
    ...new Set([...targets, ...byFrequency(words.filter((word) => word.length > 2 && !COMMON_VERBS.has(word)))]),
  ];
  return topics.length === 0 ? total : `${total} about ${fit(topics)}`;
}

function byFrequency(words: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([word]) => word);
}

function fit(topics: readonly string[]): string {
  let text = "";
  for (const topic of topics) {
    const longer = (text && `${text}, `) + topic.slice(0, LONGEST_TOPIC);
    if (longer.length > BUDGET) return `${text} and more`;
    text = longer;
  }
  return text;
}
