import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { repositoryOf } from "../clients/folders.ts";
import type { ClientConfig } from "../clients/types.ts";
import { realPath } from "../system/fs/real-path.ts";
import type { ConfigText } from "./config-text.ts";
import { type ServerList, serverListAt } from "./read-config.ts";

/** The servers that a user-level config holds for one project folder, and the path to them. */
export function projectServers(config: ConfigText, folder: string): Pick<Required<ServerList>, "path" | "servers"> {
  const { client } = config.target;
  const path = client.projectContainer?.(projectOf(client, config.root, folder));
  return { path: path ?? [], servers: (path && serverListAt(config.root, path)?.servers) ?? new Map() };
}

/** The project under which a user-level config files a folder: its Git repository, or else itself, written with `/`. */
export function projectOf(client: ClientConfig, root: unknown, folder: string): string {
  const keys = [repositoryOf(folder) ?? folder, folder].map((path) =>
    process.platform === "win32" ? path.replaceAll("\\", "/") : path,
  );
  const isFiled = (key: string): boolean =>
    serverListAt(root, client.projectContainer?.(key) ?? [])?.servers !== undefined;
  return keys.find(isFiled) ?? keys[0] ?? folder;
}

/** The client's config file in a project folder, if there is one and it is not this config. */
export function projectFile({ target }: ConfigText, folder: string): string | undefined {
  const path = target.client.projectFile && resolve(folder, target.client.projectFile);
  return path && existsSync(path) && realPath(path) !== realPath(target.path) ? path : undefined;
}
