import { clip, count } from "../../system/words.ts";
import type { Difference } from "../../toolset/treatment.ts";

const path = "/description";
/** What a client leaves where it has cut a text. */
const CUT_MARK = /^[ .]*$|^.{0,24}truncat/i;

/** Text as a model reads it: NFKC-normalised, with no invisible characters and one space between words. */
export function plainText(text: string): string {
  const visible = /[^\t-~]/.test(text) ? text.normalize("NFKC").replace(/[\p{Cf}\p{Co}\p{Cn}]/gu, "") : text;
  return visible.replace(/\s{2,}|[^\S ]/g, " ").trim();
}

/** The length of the longest start of `text` that `shown` contains. */
export function keptLength(text: string, shown: string): number {
  return longestStart(text, (start) => shown.includes(start));
}

function longestStart(text: string, isKept: (start: string) => boolean): number {
  let [kept, lost] = [0, text.length + 1];
  while (lost - kept > 1) {
    const length = (kept + lost) >> 1;
    if (isKept(text.slice(0, length))) kept = length;
    else lost = length;
  }
  return kept;
}

/** What became of a tool's own description. */
export function compareDescriptions(written: string, shown: string): Difference[] {
  if (written === shown) return [];
  const [sent, seen] = [plainText(written), plainText(shown)];
  if (seen.includes(sent)) {
    const added = seen.replace(sent, "").trim();
    const message = `description gains ${JSON.stringify(clip(added, 120))}`;
    const fix = sent === "" ? "Write a description of your own." : "Check that the added text is true of the tool.";
    return added === "" ? [] : [{ change: "extended", rule: "description-extended", path, message, fix }];
  }

  // Lengths are counted in the author's text, which normalising may have made longer or shorter.
  const text = written.trim();
  const kept = longestStart(text, (start) => seen.includes(plainText(start.replace(/[\ud800-\udbff]$/, ""))));
  const start = plainText(text.slice(0, kept).replace(/[\ud800-\udbff]$/, ""));
  const instead = seen.slice(seen.indexOf(start) + start.length);
  if (CUT_MARK.test(instead)) {
    const message = `description: ${count(kept)} of ${count(text.length)} characters kept`;
    const fix =
      kept === 0
        ? "Say what the tool does in its name and in its parameters' descriptions too."
        : `Shorten it to ${count(kept)} characters, and move the detail to the parameters' descriptions.`;
    return [{ change: "truncated", rule: "description-truncated", path, message, fix }];
  }
  const [from, to] = [text.slice(kept), instead.trim()].map((rest) => JSON.stringify(clip(rest, 40)));
  const message = `description, after ${count(kept)} characters: ${from} became ${to}`;
  const fix = "Reword that part in plain text.";
  return [{ change: "rewritten", rule: "description-rewritten", path, message, fix }];
}
