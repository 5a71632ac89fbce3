/** Finds where a match could start with the runtime's own engine, which is fast and cannot go wrong on a few fixed characters. */
import type { AST } from "@eslint-community/regexpp";
import { escapeCharacter } from "./characters.ts";

const MOST_CHARACTERS = 8;

/** An expression with no repeats that is found wherever a match starts. Nothing, if a match may start anywhere. */
export function openingOf(pattern: AST.Pattern, flags: string): RegExp | undefined {
  const source = eitherOpening(pattern.alternatives, flags);
  return source === "" ? undefined : new RegExp(source, `${flags}g`);
}

function eitherOpening(alternatives: readonly AST.Alternative[], flags: string): string {
  const openings = alternatives.map(({ elements }) => sequenceOpening(elements, flags));
  return openings.includes("") ? "" : `(?:${openings.join("|")})`;
}

function sequenceOpening(elements: readonly AST.Element[], flags: string): string {
  let source = "";
  for (const node of elements.slice(0, MOST_CHARACTERS)) {
    if (node.type === "Character") source += escapeCharacter(node.value, flags);
    else if (node.type === "CharacterClass" || node.type === "CharacterSet") source += node.raw;
    else if (node.type === "Quantifier" && node.min > 0) return source + sequenceOpening([node.element], flags);
    else if (node.type === "CapturingGroup" || (node.type === "Group" && !node.modifiers))
      return source + eitherOpening(node.alternatives, flags);
    else if (node.type !== "Assertion") break;
  }
  return source;
}
