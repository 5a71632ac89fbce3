/** What a client's other files mean for the servers of one config. */
import { join } from "node:path";
import { readConfigFile } from "../client-config/config-file.ts";
import { BrokenConfigError, type ConfigText, parseConfig } from "../client-config/config-text.ts";
import { projectServers } from "../client-config/project-servers.ts";
import { serverLists } from "../client-config/read-config.ts";
import type { ConfigTarget } from "../clients/known.ts";
import type { Flaw } from "../clients/reading/types.ts";
import { namesIn } from "../system/fs/leftovers.ts";
import { realPath } from "../system/fs/real-path.ts";
import { UserError } from "../system/user-error.ts";
import { objectAt } from "../system/value-at.ts";
import { configsBeside, placeOf } from "./config-files.ts";
import { readKeepingSecrets } from "./examine-server.ts";
import { formFindings } from "./file-checks.ts";
import { some } from "./name-checks.ts";
import { type ClientReading, readAsClient } from "./read-as-client.ts";

/** Names under which guides, and other clients, keep servers. */
const LIKELY_NAME = /^(\.?mcp([-_](config|servers|settings))?|settings(\.local)?|(claude_desktop_)?config)\.jsonc?$/i;

/** The other files that the client cannot read, and those for which it does not start at all. */
export async function checkOtherFiles({ target }: ConfigText, reading: ClientReading): Promise<Flaw[]> {
  const { title, stopsFor = [] } = target.client;
  const refusals = new Map([...reading.unreadable].filter(([file]) => reading.needs?.includes(file)));
  for (const other of configsBeside(target).filter((each) => stopsFor.includes(placeOf(each).scope))) {
    const refusal = await refusalOf(other);
    if (refusal) refusals.set(other.path, refusal);
  }
  return [
    ...[...refusals.values()].map(
      (cause): Flaw => ({
        severity: "error",
        code: "other_config",
        message: `${title} does not start here until another of its files is mended: ${cause}`,
        stopsAll: true,
      }),
    ),
    ...[...reading.unreadable]
      .filter(([file]) => !refusals.has(file))
      .map(
        ([, cause]): Flaw => ({
          severity: "warning",
          code: "unreadable_settings",
          message: `${title} reads another file too, whose settings are not counted here: ${cause}`,
        }),
      ),
  ];
}

/** The place and the cause, if the client refuses a whole config. */
async function refusalOf(target: ConfigTarget): Promise<string | undefined> {
  if ((await readAsClient(parseConfig(target, ""))).distrust) return undefined;
  try {
    const file = readConfigFile(target);
    const reading = await readAsClient(file.config);
    const inEntries = reading.entries.flatMap((listed) =>
      readKeepingSecrets(listed, reading).flaws.map((flaw) => ({ ...flaw, at: [...listed.path, ...(flaw.at ?? [])] })),
    );
    const flaw = [...reading.flaws, ...inEntries].find(
      ({ stopsAll, code }) => stopsAll && code !== "other_config" && code !== "misplaced",
    );
    const first =
      formFindings(file.config, file.savedAs).find(({ severity }) => severity === "error") ??
      (flaw && { message: flaw.message, ...file.config.positionOf(flaw.at ?? []) });
    return first && `${target.path}:${first.line}:${first.column}: ${first.message}`;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return error instanceof BrokenConfigError ? error.message.split("\n")[0] : undefined;
  }
}

/** Servers in the client's own folders, in a file from which it takes none. */
export function checkStrayFiles(target: ConfigTarget): Flaw[] {
  const { client, path } = target;
  const configs = [target, ...configsBeside(target)];
  const isRead = new Set(configs.map((config) => realPath(config.path)));
  const files = (client.ownFolders?.(process, process.cwd()) ?? [])
    .flatMap((folder) => namesIn(folder).flatMap((name) => (LIKELY_NAME.test(name) ? join(folder, name) : [])))
    .filter((file) => !isRead.has(realPath(file)));
  if (files.length === 0) return [];
  const known = new Set(configs.flatMap(serverNamesIn));
  return [...new Set(files)].flatMap((file): Flaw | [] => {
    const names = serverNamesIn({ client: { ...client, format: "json" }, path: file }).filter(
      (name) => !known.has(name),
    );
    const message = `${client.title} does not look for servers in ${file}. Move ${some(names)} to ${path} or a project's ${client.projectFile}.`;
    return names.length > 0 ? { severity: "warning", code: "misplaced", message } : [];
  });
}

function serverNamesIn(target: ConfigTarget): string[] {
  try {
    const { config } = readConfigFile(target);
    const lists = [...serverLists(config.root), projectServers(config, process.cwd())];
    return lists.flatMap(({ servers }) => [...(servers?.keys() ?? [])]);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [];
  }
}

/** `claude mcp add` files a server under the folder that it was run in, which people then miss in any other. */
export function otherProjectNotes({ target: { client }, root }: ConfigText, { entries }: ClientReading): string[] {
  const [projects] = client.projectContainer?.("") ?? [];
  const here = new Set(entries.map(({ name }) => name));
  const names = Object.keys(projects === undefined ? {} : objectAt(root, projects))
    .flatMap((folder) => Object.keys(objectAt(root, ...(client.projectContainer?.(folder) ?? []))))
    .filter((name) => !here.has(name));
  return names.length > 0
    ? [
        `This file has ${some([...new Set(names)])} for other folders only. To have a server everywhere, add it with --scope user.`,
      ]
    : [];
}
