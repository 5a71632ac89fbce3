/** The files around a client's config that hold its rules. */
import { existsSync } from "node:fs";
import type { Scene } from "../clients/guards/types.ts";
import type { ClientConfig } from "../clients/types.ts";
import { yaml } from "../data/yaml.ts";
import { readText } from "../system/fs/read-file.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { UserError } from "../system/user-error.ts";
import { type ConfigFile, readConfigFile } from "./config-file.ts";

/**
 * Reads each file once. One that cannot be read counts as empty, and `onUnreadable` is told why. So does one for which
 * `refusalOf` gives a reason.
 */
export function settingsReader(
  client: ClientConfig,
  onUnreadable: (reason: string, path: string) => void,
  refusalOf?: (file: ConfigFile) => string | undefined,
): Scene["read"] {
  const files = new Map<string, JsonObject>();

  function parsed(path: string): JsonObject {
    if (!existsSync(path)) return {};
    try {
      if (path.endsWith(".md")) return frontMatter(path);
      const file = readConfigFile({ client: { ...client, format: path.endsWith(".toml") ? "toml" : "json" }, path });
      const refusal = refusalOf?.(file);
      if (refusal === undefined) return file.config.root;
      onUnreadable(refusal, path);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      onUnreadable(error.message.split("\n")[0] ?? "", path);
    }
    return {};
  }

  return (path) => {
    const root = files.get(path) ?? parsed(path);
    files.set(path, root);
    return root;
  };
}

/** Clients take front matter that is not quite YAML. All of that is then treated as a list of tools. */
export function frontMatter(path: string): JsonObject {
  const [, text = ""] = /^\s*---\r?\n(.*?)\r?\n---/s.exec(existsSync(path) ? readText(path, "the agent") : "") ?? [];
  const parsed = yaml.parse(text.replaceAll("\r", ""));
  return "value" in parsed && isObject(parsed.value) ? parsed.value : { tools: text };
}
