import { LIMITS } from "../system/limits.ts";
import { MOST_ALIASED, type Parsed } from "./syntax.ts";

const LARGE = 256 * 1024;

/**
 * Bun's own parser reads a large file over ten times faster than the `yaml` library, but tells no positions and lets a
 * repeated key pass, as JSON does. It gives nothing for a small file, on Node, or if anything is amiss: the library
 * then decides.
 */
export function parseLargeYaml(text: string): Parsed | undefined {
  if (text.length < LARGE || typeof Bun === "undefined") return undefined;
  try {
    const value: unknown = Bun.YAML.parse(text);
    // Several documents come back as one list.
    if (Array.isArray(value) && /^(---|\.\.\.)/m.test(text)) return undefined;
    const budget = { values: text.length + MOST_ALIASED, characters: text.length + LIMITS.configBytes };
    return value !== null && isPlain(value, 0, budget) ? { value } : undefined;
  } catch {
    return undefined;
  }
}

function isPlain(value: unknown, level: number, budget: { values: number; characters: number }): boolean {
  if (typeof value === "string") budget.characters -= value.length;
  if (budget.values-- < 0 || budget.characters < 0) return false;
  if (typeof value !== "object" || value === null) return typeof value !== "number" || Number.isFinite(value);
  // This is what becomes of the key in `text: {{name}}`.
  if (level >= LIMITS.nesting || "[object Object]" in value) return false;
  return Object.values(value).every((inner) => isPlain(inner, level + 1, budget));
}
