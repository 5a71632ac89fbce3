/** The files that opencode merges, in the order measured on 1.19.5. The last has the last word. */
import { join } from "node:path";
import { foldersUp, homeFolder, repositoryOf } from "./folders.ts";
import type { Host } from "./types.ts";

export interface OpencodeFiles {
  /** The user's, which a project's outrank. */
  below: string[];
  project: string[];
  /** The user's, which outrank a project's. */
  above: string[];
  /** The folders that may hold agents. */
  folders: string[];
}

/** Without a folder, there are no files of a project. */
export function opencodeFiles(host: Host, folder?: string): OpencodeFiles {
  const { OPENCODE_CONFIG: named, OPENCODE_CONFIG_DIR: namedFolder } = host.env;
  const [own, inHome] = [opencodeFolder(host), join(homeFolder(host), ".opencode")];
  const isIgnored = /^(1|true)$/i.test(host.env.OPENCODE_DISABLE_PROJECT_CONFIG ?? "");
  const upwards = folder === undefined || isIgnored ? [] : opencodeProjectFolders(folder);
  const dotFolders = upwards.map((at) => join(at, ".opencode")).filter((at) => at !== inHome);
  return {
    below: [join(own, "config.json"), ...configsIn(own), ...(named ? [named] : [])],
    // Of the folders themselves the nearest wins, but of their `.opencode` the farthest.
    project: [...upwards.toReversed(), ...dotFolders].flatMap(configsIn),
    above: [inHome, ...(namedFolder ? [namedFolder] : [])].flatMap(configsIn),
    folders: [own, inHome, ...dotFolders],
  };
}

export function configsIn(folder: string): string[] {
  return [join(folder, "opencode.json"), join(folder, "opencode.jsonc")];
}

/** It is the same on every system. */
export function opencodeFolder(host: Host): string {
  return join(host.env.XDG_CONFIG_HOME || join(homeFolder(host), ".config"), "opencode");
}

/** Outside a Git repository, opencode looks for a project's files all the way up. */
export function opencodeProjectFolders(folder: string): string[] {
  return foldersUp(folder, repositoryOf(folder));
}
