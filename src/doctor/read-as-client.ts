import { existsSync } from "node:fs";
import { readConfigFile } from "../client-config/config-file.ts";
import type { ConfigText } from "../client-config/config-text.ts";
import { entrySchema, isDisabled } from "../client-config/entry-schema.ts";
import { projectServers } from "../client-config/project-servers.ts";
import { invalid } from "../clients/reading/shape.ts";
import type { ConfigReading, EntryReading, Flaw, ListedEntry, ReadingScene } from "../clients/reading/types.ts";
import { examine } from "../data/issues.ts";
import type { JsonObject } from "../system/json.ts";
import { UserError } from "../system/user-error.ts";
import { placeOf } from "./config-files.ts";
import { formFindings } from "./file-checks.ts";

export interface ClientReading extends ConfigReading, Pick<ReadingScene, "scope"> {
  entries: ListedEntry[];
  flaws: Flaw[];
  /** The other files that were needed and that the client cannot read, each with the place and the cause. */
  unreadable: ReadonlyMap<string, string>;
}

/** A config as its client would read it, started from this shell. */
export async function readAsClient(config: ConfigText): Promise<ClientReading> {
  const { target, root, servers } = config;
  const { client, path } = target;
  const place = placeOf(target);
  const { folder } = place;
  const unreadable = new Map<string, string>();
  const files = new Map([[path, root]]);

  function read(file: string): JsonObject {
    if (files.has(file) || !existsSync(file) || file.endsWith(".md")) return files.get(file) ?? {};
    files.set(file, {});
    try {
      const format = file.endsWith(".toml") ? "toml" : "json";
      const { config: other, savedAs } = readConfigFile({ client: { ...client, format }, path: file });
      const findings = format === client.format && other.text.trim() !== "" ? formFindings(other, savedAs) : [];
      const refusal = findings.find(({ severity }) => severity === "error");
      if (refusal) unreadable.set(file, `${file}:${refusal.line}:${refusal.column}: ${refusal.message}`);
      else files.set(file, other.root);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      unreadable.set(file, error.message.replace(/\n.*/s, ""));
    }
    return read(file);
  }

  const reading = (await client.reader())({
    host: process,
    config: path,
    ...place,
    root,
    servers,
    read,
    plainEntry,
  });
  const listed = (list: { path: readonly string[]; servers: ReadonlyMap<string, unknown> }): [string, ListedEntry][] =>
    [...list.servers].map(([name, written]) => [name, { name, path: [...list.path, name], written }]);
  // A project's server hides the user's server of the same name.
  const usual = new Map([...listed({ path: [client.container], servers }), ...listed(projectServers(config, folder))]);
  return {
    ...reading,
    scope: place.scope,
    entries: reading.entries ?? [...usual.values()],
    flaws: reading.flaws ?? [],
    unreadable,
    // What is trusted may stand in that very file.
    distrust: reading.needs?.some((file) => unreadable.has(file)) ? undefined : reading.distrust,
  };
}

function plainEntry(written: unknown): EntryReading {
  if (isDisabled(written)) return { flaws: [], isOff: true };
  const read = examine(written, entrySchema);
  return "issues" in read ? { flaws: invalid(read.issues, "") } : { flaws: [], written: read.data };
}
