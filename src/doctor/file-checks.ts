import type { Node } from "jsonc-parser";
import type { ConfigFile } from "../client-config/config-file.ts";
import type { ConfigText } from "../client-config/config-text.ts";
import { parseRoot, propertyKey } from "../client-config/formats/json.ts";
import { positionAt } from "../client-config/formats/splice.ts";
import { checkStrictSyntax } from "../client-config/strict-syntax.ts";
import { isObject } from "../system/json.ts";
import { nearMisses } from "../system/suggest.ts";
import type { ConfigFinding } from "./finding.ts";
import type { ClientReading } from "./read-as-client.ts";

/** Checks a config that parses, for issues that concern no single server. */
export function checkFile(file: ConfigFile, { basis, entries, flaws }: ClientReading): ConfigFinding[] {
  const { config } = file;
  const read = new Set(entries.map(({ path }) => path[0]));
  const found = [
    ...checkEncoding(file),
    ...checkStrictSyntax(config).map((issue): ConfigFinding => ({ severity: "error", code: "syntax", ...issue })),
    ...checkRepeatedKeys(config),
    ...(flaws.some(({ code }) => code === "misplaced") ? [] : checkPlacement(config, read)),
  ];
  return found.map((finding) => ({ ...finding, basis }));
}

function checkEncoding({ savedAs, config }: ConfigFile): ConfigFinding[] {
  const { title, rejects } = config.target.client;
  if (!savedAs || (savedAs !== "UTF-16" && !rejects?.includes("byte-order mark"))) return [];
  const message = `The file is saved as ${savedAs}, which ${title} cannot read. Save it as plain UTF-8.`;
  return [{ severity: "error", code: "encoding", message, line: 1, column: 1 }];
}

/** Pasting a second snippet often repeats `mcpServers` or a server's name. */
function checkRepeatedKeys({ text, target: { client } }: ConfigText): ConfigFinding[] {
  const root = client.format === "json" ? parseRoot(text) : undefined;
  const containers = root?.children?.filter((property) => propertyKey(property) === client.container) ?? [];
  const shadowed = (properties: readonly Node[]): Node[] => {
    const last = new Map(properties.map((property) => [propertyKey(property), property]));
    return properties.filter((property) => last.get(propertyKey(property)) !== property);
  };
  return [...shadowed(containers), ...shadowed(containers.at(-1)?.children?.[1]?.children ?? [])].map((property) => ({
    severity: "error",
    code: "repeated_key",
    message: `"${propertyKey(property)}" stands again further on, and only the last one counts. Merge them or rename one.`,
    ...positionAt(text, property.offset),
  }));
}

/** Servers under another client's key, a misspelt one, or none. */
function checkPlacement(
  { root, positionOf, target: { client } }: ConfigText,
  read: ReadonlySet<unknown>,
): ConfigFinding[] {
  const isServer = (value: unknown): boolean => isObject(value) && typeof value.command === "string";
  const wrongKeys = new Set([
    "servers",
    ...nearMisses(client.container, Object.keys(root)),
    "mcpServers",
    "mcp_servers",
  ]);
  return Object.entries(root).flatMap(([key, value]): ConfigFinding[] => {
    if (key === client.container || read.has(key) || !isObject(value)) return [];
    const found = (severity: ConfigFinding["severity"], message: string): ConfigFinding[] => [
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
