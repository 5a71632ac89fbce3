const BREAK = /[^\p{L}\p{M}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;

/** A name as a person would write it out: `getURLs.v2` is `get urls v2`. */
export function nameWords(name: string): string {
  return name.split(BREAK).join(" ").trim().toLowerCase() || name;
}
