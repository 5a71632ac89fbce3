import type { Node } from "jsonc-parser";
import { type ConfigFile, firstStrayByte } from "../client-config/config-file.ts";
import type { ConfigText } from "../client-config/config-text.ts";
import { parseRoot, propertyKey } from "../client-config/formats/json.ts";
import { positionAt } from "../client-config/formats/splice.ts";
import { serverLists } from "../client-config/read-config.ts";
import { checkStrictSyntax } from "../client-config/strict-syntax.ts";
import type { ConfigReading } from "../clients/reading/types.ts";
import { isObject } from "../system/json.ts";
import { nearMisses } from "../system/suggest.ts";
import { valueAt } from "../system/value-at.ts";
import type { ConfigFinding } from "./finding.ts";

type FileReading = Required<Pick<ConfigReading, "basis" | "entries" | "flaws">>;

/** Checks a config that parses, for issues that concern no single server. */
export function checkFile(file: ConfigFile, { basis, entries, flaws }: FileReading): ConfigFinding[] {
  const { config } = file;
  const read = new Set(entries.map(({ path }) => path[0]));
  const found = [
    ...formFindings(config, file.savedAs),
    ...checkRepeatedKeys(config),
    ...(flaws.some(({ code }) => code === "misplaced") ? [] : checkPlacement(config, read)),
  ];
  return found.map((finding) => ({ ...finding, basis }));
}

/** What the client makes of the way in which a file was saved. For an error it refuses the whole file. */
export function formFindings(config: ConfigText, savedAs: ConfigFile["savedAs"]): ConfigFinding[] {
  return [
    ...checkEncoding(config, savedAs),
    ...checkStrayBytes(config),
    ...checkStrictSyntax(config).map((issue): ConfigFinding => ({ severity: "error", code: "syntax", ...issue })),
  ];
}

/** An accent saved in a code page of Windows. TOML forbids it; the readers of JSON put another character in its place. */
export function checkStrayBytes({ text, target: { client } }: ConfigText): ConfigFinding[] {
  const offset = firstStrayByte(text);
  if (offset === undefined) return [];
  const [severity, effect] =
    client.format === "toml" ? (["error", "refuses the whole file"] as const) : (["warning", "garbles it"] as const);
  const message = `A character is not saved as UTF-8, so ${client.title} ${effect}. Save the file as UTF-8.`;
  return [{ severity, code: "encoding", message, ...positionAt(text, offset) }];
}

function checkEncoding(config: ConfigText, savedAs: ConfigFile["savedAs"]): ConfigFinding[] {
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
    "mcp",
    "mcp.servers",
    ...nearMisses(client.container, Object.keys(root)),
    "mcpServers",
    "mcp_servers",
  ]);
  return Object.entries(root).flatMap(([top, held]): ConfigFinding[] => {
    if (top === client.container || read.has(top)) return [];
    // Gemini CLI keeps other settings under opencode's key.
    const isOpencodes = top === "mcp" && serverLists({ mcp: held }).some(({ path }) => path.length === 1);
    const [key, value] = top === "mcp" && !isOpencodes ? ["mcp.servers", valueAt(held, ["servers"])] : [top, held];
    if (!isObject(value)) return [];
    const found = (severity: ConfigFinding["severity"], message: string): ConfigFinding[] => [
      { severity, code: "misplaced", message, ...positionOf([top]) },
    ];
    if (wrongKeys.has(key) && Object.values(value).some(isObject)) {
      return found("error", `${client.title} reads servers from "${client.container}", not "${key}". Move them there.`);
    }
    // Other settings have a `command` too, but no `args`.
    if (!isServer(value) || !Array.isArray(value.args)) return [];
    return found("warning", `"${key}" looks like a server, but stands outside "${client.container}". Move it inside.`);
  });
}
