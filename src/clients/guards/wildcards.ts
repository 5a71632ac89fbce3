/** The patterns of clients' rules, in which `*` is any text and `?` one character. */

export function fitsWildcard(pattern: string, text: string): boolean {
  return placesAfter(pattern, text).includes(pattern.length);
}

/** The patterns for what may follow `prefix` in a name that fits. */
export function wildcardsAfter(pattern: string, prefix: string): string[] {
  return placesAfter(pattern, prefix)
    .map((at) => pattern.slice(at))
    .filter((rest) => rest !== "");
}

/** How far into the pattern a reader can be once it has read the text. */
function placesAfter(pattern: string, text: string): number[] {
  const pastStars = (places: number[]): number[] => {
    const all = new Set(places);
    for (const at of all) if (pattern[at] === "*") all.add(at + 1);
    return [...all];
  };
  let places = pastStars([0]);
  for (const char of text.split("")) {
    places = pastStars(
      places.flatMap((at) =>
        pattern[at] === "*" ? [at] : pattern[at] === "?" || pattern[at] === char ? [at + 1] : [],
      ),
    );
  }
  return places;
}

/** A name as Claude Code, Codex and opencode put it into a tool's. */
export function plainName(name: string): string {
  return name.replace(/[^\w-]/g, "_");
}
