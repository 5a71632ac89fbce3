import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readConfigFile } from "../client-config/config-file.ts";
import type { ConfigText } from "../client-config/config-text.ts";
import { entrySchema, isDisabled } from "../client-config/entry-schema.ts";
import { projectServers } from "../client-config/project-servers.ts";
import type { ConfigTarget } from "../clients/known.ts";
import { invalid } from "../clients/reading/shape.ts";
import { isWithin } from "../clients/reading/surroundings.ts";
import type { ConfigReading, EntryReading, Flaw, ListedEntry, ReadingScene } from "../clients/reading/types.ts";
import type { ClientConfig } from "../clients/types.ts";
import { examine } from "../data/issues.ts";
import { realPath } from "../system/fs/real-path.ts";
import type { JsonObject } from "../system/json.ts";
import { UserError } from "../system/user-error.ts";

export interface ClientReading extends ConfigReading, Pick<ReadingScene, "scope"> {
  entries: ListedEntry[];
  flaws: Flaw[];
}

/** A config as its client would read it, started from this shell. */
export async function readAsClient(config: ConfigText): Promise<ClientReading> {
  const { target, root, servers } = config;
  const { client, path } = target;
  const place = placeOf(target);
  // For a project's file, the client is taken to run in the project, unless we are further inside it.
  const folder = place.project === undefined || isWithin(place.project, ".") ? process.cwd() : place.project;
  const unreadable: Flaw[] = [];
  const files = new Map([[path, root]]);

  function read(file: string): JsonObject {
    if (files.has(file) || !existsSync(file) || file.endsWith(".md")) return files.get(file) ?? {};
    try {
      const format = file.endsWith(".toml") ? "toml" : "json";
      files.set(file, readConfigFile({ client: { ...client, format }, path: file }).config.root);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const message = `${client.title} reads another file too, whose settings could not be checked: ${error.message.split("\n")[0]}`;
      unreadable.push({ severity: "warning", code: "unreadable_settings", message });
      files.set(file, {});
    }
    return read(file);
  }

  const reading = (await client.reader())({
    host: process,
    config: path,
    ...place,
    folder,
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
    flaws: [...(reading.flaws ?? []), ...unreadable],
  };
}

/** The user-level files that a client would read, the usual one first. */
export function userFilesOf(client: ClientConfig): string[] {
  const usual = resolve(client.locate(process).path);
  return [...new Set([usual, ...(client.userFiles ?? []).map((name) => join(dirname(usual), name))])];
}

/** The files that a client reads in a project, written with `/`. */
export function projectFilesOf({ projectFile, moreProjectFiles = [] }: ClientConfig): string[] {
  return projectFile ? [projectFile, ...moreProjectFiles] : [];
}

function placeOf({ client, path }: ConfigTarget): Pick<ReadingScene, "scope" | "project"> {
  if (!client.projectFile) return { scope: "other" };
  const slashed = path.replaceAll("\\", "/");
  if (userFilesOf(client).some((file) => realPath(file) === realPath(path))) return { scope: "user" };
  const [name] = projectFilesOf(client)
    .filter((each) => slashed.endsWith(`/${each}`))
    .sort((a, b) => b.length - a.length);
  return name ? { scope: "project", project: resolve(path.slice(0, -name.length)) } : { scope: "other" };
}

function plainEntry(written: unknown): EntryReading {
  if (isDisabled(written)) return { flaws: [], isOff: true };
  const read = examine(written, entrySchema);
  return "issues" in read ? { flaws: invalid(read.issues, "") } : { flaws: [], written: read.data };
}
