/** Which files a client reads its servers from. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { ConfigTarget } from "../clients/known.ts";
import { isWithin } from "../clients/reading/surroundings.ts";
import type { ReadingScene } from "../clients/reading/types.ts";
import type { ClientConfig } from "../clients/types.ts";
import { realPath } from "../system/fs/real-path.ts";

export type Place = Pick<ReadingScene, "scope" | "project" | "folder">;

/** The user-level files that a client would read, the usual one first. */
function userFilesOf(client: ClientConfig): string[] {
  const files = [client.locate(process).path, ...(client.userFiles?.(process) ?? [])];
  return [...new Set(files.map((file) => resolve(file)))];
}

/** The project files that a client would read when started in a folder, nearest first. */
function projectFilesOf(client: ClientConfig, folder: string): string[] {
  const folders = client.projectFolders?.(folder) ?? [folder];
  return folders.flatMap((at) => projectNamesOf(client).map((name) => join(at, name)));
}

/** The other configs that there are, and that the client reads along with this one. */
export function configsBeside(target: ConfigTarget): ConfigTarget[] {
  const { client, path } = target;
  const { scope, folder } = placeOf(target);
  if (scope === "other") return [];
  const seen = new Set([realPath(path)]);
  return [...userFilesOf(client), ...projectFilesOf(client, folder)]
    .filter((file) => existsSync(file) && !seen.has(realPath(file)) && seen.add(realPath(file)))
    .map((file) => ({ client, path: file }));
}

/** For a project's file, the client is taken to run in the project, unless we are further inside it. */
export function placeOf({ client, path }: ConfigTarget): Place {
  const folder = process.cwd();
  if (!client.projectFile) return { scope: "other", folder };
  if (userFilesOf(client).some((file) => realPath(file) === realPath(path))) return { scope: "user", folder };
  const [name] = projectNamesOf(client)
    .filter((each) => path.replaceAll("\\", "/").endsWith(`/${each}`))
    .sort((a, b) => b.length - a.length);
  if (!name) return { scope: "other", folder };
  const project = resolve(path.slice(0, -name.length));
  return { scope: "project", project, folder: isWithin(project, folder) ? folder : project };
}

function projectNamesOf({ projectFile, moreProjectFiles = [] }: ClientConfig): string[] {
  return projectFile ? [projectFile, ...moreProjectFiles] : [];
}
