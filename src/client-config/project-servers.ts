import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { realPath } from "../system/fs/real-path.ts";
import type { ConfigText } from "./config-text.ts";
import { type ServerList, serverListAt } from "./read-config.ts";

/** The servers that a user-level config holds for one project folder, and the path to them. */
export function projectServers(config: ConfigText, folder: string): Pick<Required<ServerList>, "path" | "servers"> {
  const path = config.target.client.projectContainer?.(folder);
  return { path: path ?? [], servers: (path && serverListAt(config.root, path)?.servers) ?? new Map() };
}

/** The client's config file in a project folder, if there is one and it is not this config. */
export function projectFile({ target }: ConfigText, folder: string): string | undefined {
  const path = target.client.projectFile && resolve(folder, target.client.projectFile);
  return path && existsSync(path) && realPath(path) !== realPath(target.path) ? path : undefined;
}
