import { endOfLine } from "./splice.ts";

/** The likely slip behind a parser's message, and its fix, as more sentences. Empty if none is plain. */
export function tomlCause(text: string, offset: number, message: string): string {
  const start = text.lastIndexOf("\n", offset - 1) + 1;
  const line = text.slice(start, endOfLine(text, Math.max(start, offset))).slice(0, 2000);
  const before = text.slice(start, offset);
  const causes: [boolean, string][] = [
    [
      /^\s*\{/.test(text) && text.slice(0, offset).trim() === "",
      "This is JSON, and the file must be TOML: write each server as [mcp_servers.NAME].",
    ],
    [/[\u00a0\u200b]/.test(text.charAt(offset)), "It is invisible. Retype it."],
    [
      /\p{Surrogate}/u.test(String.fromCodePoint(text.codePointAt(offset) ?? 0)),
      "It is not saved as UTF-8. Save the file so.",
    ],
    [/[“”‘’]/.test(text.charAt(offset)), 'Text takes straight quotes (").'],
    [/^\s*```/.test(line), "Remove the Markdown fence."],
    [/^\s*(\/\/|\/\*)/.test(line) || text.startsWith("//", offset), "Comments start with #."],
    [
      /multiple times|already/i.test(message),
      "This key or table stands earlier in the file too. Merge them or rename one.",
    ],
    [
      /"[^"]*\\[^"]*$/.test(before) || text[offset] === "\\",
      "In double quotes a backslash starts an escape. Put a Windows path in single quotes.",
    ],
    [/(^|[{,])\s*("[^"]*"|[\w-]+)\s*$/.test(before) && text[offset] === ":", "TOML has = where JSON has a colon."],
    [
      /^\s*\[[^\]"']*[^\w\s.[\]-][^\]"']*\]|^\s*\[[^\]"']*\w \w[^\]"']*\]/.test(line),
      "A name with other characters than letters, digits, _ and - takes quotes.",
    ],
    [/=\s*(True|False|None|null)\b/.test(line), "TOML's only bare words are true and false."],
    [/^[^"']*=\s*\[?\s*[A-Za-z/~.$@-][^"']*$/.test(line), "Text takes quotes."],
    [line.split(/(?<!\\)"/).length % 2 === 0, "A quote on this line is not closed."],
    [
      /["'\]}]\s*$/.test(text.slice(Math.max(0, offset - 200), offset)) && /["']/.test(text.charAt(offset)),
      "A comma is missing before this.",
    ],
    [text[offset] === ",", "Only the items of a list or of { } take commas."],
  ];
  const [, cause] = causes.find(([applies]) => applies) ?? [];
  return cause ? ` ${cause}` : "";
}
