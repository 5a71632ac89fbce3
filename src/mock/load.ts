import { dirname, resolve } from "node:path";
import { catalogTools } from "../catalog/source.ts";
import { openDataFile } from "../data/data-file.ts";
import { type DataIssue, type DataPath, issuesError, pathText } from "../data/issues.ts";
import { isNumber } from "../system/exact-number.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { LIMITS } from "../system/limits.ts";
import { count } from "../system/words.ts";
import { buildConfig, type MockConfig } from "./config.ts";
import { attachmentsIn } from "./loading/attachments.ts";
import { unwrap } from "./loading/envelope.ts";
import { examineConfig } from "./loading/examine.ts";
import { withInlineEntries } from "./loading/inline.ts";
import { plainCopy } from "./loading/plain-copy.ts";
import type { ConfigScope, ListName } from "./schema/fields.ts";

export type { MockConfig, MockConfigInput } from "./config.ts";
export { DEFAULT_CONFIG } from "./default-config.ts";

const WHAT = "the config";

/** Reads and checks a config file. Throws a `UserError` with every issue, each with its `file:line:column`. */
export async function loadConfig(path: string): Promise<MockConfig> {
  const file = await openDataFile(path, WHAT);
  const { value } = file;
  if (isObject(value) && isNumber(value.version)) {
    value.version = (await file.numberAsTyped(["version"])) ?? value.version;
  }
  const result = check(value, dirname(resolve(path)));
  if (Array.isArray(result)) throw await file.errorFor(result);
  return result;
}

/**
 * Checks a config that was built in code or sent over the wire. Throws a `UserError` with every issue.
 * It may name files only if it is given a folder to find them in.
 */
export function parseConfig(value: unknown, folder?: string): MockConfig {
  const result = check(plainCopy(value, WHAT), folder);
  if (Array.isArray(result)) throw issuesError(result, WHAT);
  return result;
}

function check(value: unknown, folder: string | undefined): MockConfig | DataIssue[] {
  const { config, pathInFile } = withInlineEntries(unwrap(value));
  const inFile = (issues: DataIssue[]): DataIssue[] =>
    issues.map((issue) => ({ ...issue, path: pathInFile(issue.path) }));
  const written = isObject(config) ? config : {};
  if ("mcpServers" in written) {
    return [{ path: ["mcpServers"], message: "lists real servers, not tools. Pass this file to --upstream." }];
  }

  const duplicates: DataIssue[] = [];
  const declared: Record<ListName, Set<string>> = {
    tools: namesIn(written, ["tools"], ["name"], duplicates, pathInFile),
    prompts: namesIn(written, ["prompts"], ["name"], duplicates, pathInFile),
    resources: namesIn(written, ["resources", "resourceTemplates"], ["uri", "uriTemplate"], duplicates, pathInFile),
  };
  if (written.extends === "builtin") for (const { definition } of catalogTools()) declared.tools.add(definition.name);
  const size = Math.max(declared.tools.size, Array.isArray(written.tools) ? written.tools.length : 0);
  if (size > LIMITS.tools) {
    return inFile([
      { path: ["tools"], message: `has ${count(size)} tools, over the limit of ${count(LIMITS.tools)}.` },
    ]);
  }

  const scope: ConfigScope = { readAttachment: attachmentsIn(folder), declared: (list) => declared[list] };
  const result = examineConfig(config, scope);
  if ("issues" in result) return inFile(result.issues.concat(duplicates));
  return duplicates.length > 0 ? inFile(duplicates) : buildConfig(result.data);
}

/** The names or URIs in lists that have not been checked yet. A repeated one is added to `duplicates`. */
function namesIn(
  config: JsonObject,
  lists: readonly string[],
  keys: readonly string[],
  duplicates: DataIssue[],
  pathInFile: (path: DataPath) => DataPath,
): Set<string> {
  const first = new Map<string, DataPath>();
  for (const list of lists) {
    const entries = config[list];
    if (!Array.isArray(entries)) continue;
    entries.forEach((entry: unknown, at) => {
      if (!isObject(entry)) return;
      for (const key of keys) {
        const name = entry[key] ?? (isObject(entry.definition) ? entry.definition[key] : undefined);
        if (typeof name !== "string") continue;
        const earlier = first.get(name);
        if (!earlier) first.set(name, [list, at]);
        else {
          const message = `is a duplicate: ${pathText(pathInFile(earlier))} is ${JSON.stringify(name)} too. Rename or remove one.`;
          duplicates.push({ path: [list, at, key], message });
        }
      }
    });
  }
  return new Set(first.keys());
}
