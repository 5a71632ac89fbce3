import { createScanner, type Node } from "jsonc-parser";
import type { ConfigFile } from "../install/config-file.ts";
import { type ConfigText, positionAt } from "../install/config-text.ts";
import { keyOf, rootOf } from "../install/formats/json.ts";
import { isObject } from "../system/json.ts";
import { nearMisses } from "../system/suggest.ts";
import type { Finding } from "./finding.ts";

/** Faults of a config that parses, outside any one server. */
export function checkFile(file: ConfigFile): Finding[] {
  const { config } = file;
  return [
    ...checkEncoding(file),
    ...checkStrictSyntax(config),
    ...checkRepeatedKeys(config),
    ...checkPlacement(config),
  ];
}

function checkEncoding({ savedAs, config }: ConfigFile): Finding[] {
  const { title, rejects } = config.target.client;
  if (!savedAs || (savedAs !== "UTF-16" && !rejects?.includes("byte-order mark"))) return [];
  const message = `The file is saved as ${savedAs}, which ${title} cannot read. Save it as plain UTF-8.`;
  return [{ severity: "error", code: "encoding", message, line: 1, column: 1 }];
}

/** An empty file, the first comment and the first trailing comma, for a client that wants plain JSON. */
export function checkStrictSyntax({ text, target: { client } }: ConfigText): Finding[] {
  if (!client.rejects) return [];
  if (text.trim() === "") {
    const message = "The file is empty, which is not JSON. Write {} in it, or delete it.";
    return [{ severity: "error", code: "syntax", message, line: 1, column: 1 }];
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
  return client.rejects.flatMap((kind): Finding[] => {
    const offset = first.get(kind);
    if (offset === undefined) return [];
    const message = `A ${kind} is not plain JSON, and makes ${client.title} reject the whole file. Remove it.`;
    return [{ severity: "error", code: "syntax", message, ...positionAt(text, offset) }];
  });
}

/** Pasting a second snippet often repeats `mcpServers` or a server's name. */
function checkRepeatedKeys({ text, target: { client } }: ConfigText): Finding[] {
  const root = client.format === "json" ? rootOf(text) : undefined;
  const containers = root?.children?.filter((property) => keyOf(property) === client.container) ?? [];
  const shadowed = (properties: readonly Node[]): Node[] => {
    const last = new Map(properties.map((property) => [keyOf(property), property]));
    return properties.filter((property) => last.get(keyOf(property)) !== property);
  };
  return [...shadowed(containers), ...shadowed(containers.at(-1)?.children?.[1]?.children ?? [])].map((property) => ({
    severity: "error",
    code: "repeated_key",
    message: `"${keyOf(property)}" stands again further on, and only the last one counts. Merge them or rename one.`,
    ...positionAt(text, property.offset),
  }));
}

/** Servers under another client's key, a misspelt one, or none. */
function checkPlacement({ root, positionOf, target: { client } }: ConfigText): Finding[] {
  const isServer = (value: unknown): boolean => isObject(value) && typeof value.command === "string";
  const wrongKeys = new Set(["servers", ...nearMisses(client.container, Object.keys(root)), "mcpServers"]);
  return Object.entries(root).flatMap(([key, value]): Finding[] => {
    if (key === client.container || !isObject(value)) return [];
    const found = (severity: Finding["severity"], message: string): Finding[] => [
      { severity, code: "misplaced", message, ...positionOf([key]) },
    ];
    if (wrongKeys.has(key) && Object.values(value).some(isObject)) {
      return found("error", `${client.title} reads servers from "${client.container}", not "${key}". Move them there.`);
    }
    // Other settings have a `command` too, but no `args`.
    if (!isServer(value) || !Array.isArray(value.args)) return [];
    return found("warning", `"${key}" looks like a server, but stands outside "${client.container}". Move it inside.`);
  });
}
