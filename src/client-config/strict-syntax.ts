import { createScanner } from "jsonc-parser";
import type { ConfigText } from "./config-text.ts";
import { type Position, positionAt } from "./formats/splice.ts";

/** Finds what a client that wants plain JSON rejects: an empty file, the first comment, the first trailing comma. */
export function checkStrictSyntax({ text, target: { client } }: ConfigText): (Position & { message: string })[] {
  if (!client.rejects) return [];
  if (text.trim() === "") {
    const message = "The file is empty, which is not JSON. Write {} in it, or delete it.";
    return [{ message, line: 1, column: 1 }];
  }
  const first = new Map<string, number>();
  const scanner = createScanner(text);
  let comma: number | undefined;
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const at = scanner.getTokenOffset();
    const char = text.charAt(at);
    if (char === "/" && !first.has("comment")) first.set("comment", at);
    if (char === "/" || char.trim() === "") continue;
    if (comma !== undefined && "}]".includes(char) && !first.has("trailing comma")) first.set("trailing comma", comma);
    comma = char === "," ? at : undefined;
  }
  return client.rejects.flatMap((kind) => {
    const offset = first.get(kind);
    if (offset === undefined) return [];
    const message = `A ${kind} is not plain JSON, and makes ${client.title} reject the whole file. Remove it.`;
    return [{ message, ...positionAt(text, offset) }];
  });
}
