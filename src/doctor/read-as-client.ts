import type { ConfigFile } from "../client-config/config-file.ts";
import type { ConfigText } from "../client-config/config-text.ts";
import { entrySchema, isDisabled } from "../client-config/entry-schema.ts";
import { projectServers } from "../client-config/project-servers.ts";
import { settingsReader } from "../client-config/read-settings.ts";
import { invalid } from "../clients/reading/shape.ts";
import type { ConfigReading, EntryReading, Flaw, ListedEntry, ReadingScene } from "../clients/reading/types.ts";
import { examine } from "../data/issues.ts";
import type { JsonObject } from "../system/json.ts";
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
  const readOther = settingsReader(
    client,
    (reason, file) => unreadable.set(file, reason),
    (file) => formRefusal(file, client.format),
  );
  const read = (file: string): JsonObject => (file === path ? root : file.endsWith(".md") ? {} : readOther(file));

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

/** The place and the cause, if the client refuses a file of its own format for the way in which it was saved. */
function formRefusal({ config, savedAs }: ConfigFile, format: string): string | undefined {
  const { client, path } = config.target;
  const findings = client.format === format && config.text.trim() !== "" ? formFindings(config, savedAs) : [];
  const refusal = findings.find(({ severity }) => severity === "error");
  return refusal && `${path}:${refusal.line}:${refusal.column}: ${refusal.message}`;
}

function plainEntry(written: unknown): EntryReading {
  if (isDisabled(written)) return { flaws: [], isOff: true };
  const read = examine(written, entrySchema);
  return "issues" in read ? { flaws: invalid(read.issues, "") } : { flaws: [], written: read.data };
}
