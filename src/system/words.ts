/** `12,345`. `Intl` would do the same, at a cost to start-up. */
export function count(value: number): string {
  return String(value).replace(/^-?\d+/, (digits) => digits.replace(/\B(?=(\d{3})+$)/g, ","));
}

/** `1 tool`, `1,200 tools`. */
export function plural(value: number, noun: string, nouns = `${noun}s`): string {
  return `${count(value)} ${value === 1 ? noun : nouns}`;
}

/** `a, b or c`. */
export function series(items: readonly string[], conjunction: "and" | "or"): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

/** At most so many items for a series. Of a longer list, the last says how many more there are. */
export function shortlist(items: readonly string[], most: number): readonly string[] {
  return items.length > most ? [...items.slice(0, most - 1), `${count(items.length - most + 1)} more`] : items;
}

/** Text cut to a length, with an ellipsis where it was cut. A character is never split. */
export function clip(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
