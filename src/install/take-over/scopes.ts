/** Which lists of a config a take-over works on, and what their entries are called. */
import { basename, dirname } from "node:path";
import { projectOf } from "../../client-config/project-servers.ts";
import type { ConfigTarget } from "../../clients/known.ts";
import type { Host } from "../../clients/types.ts";
import { realPath } from "../../system/fs/real-path.ts";
import { UserError } from "../../system/user-error.ts";
import type { Front } from "./generations.ts";

export const DEFAULT_NAME = "toolbox";
/** Every client takes it, and it leaves room for the longest name that the front lists. */
const NAME = /^[A-Za-z][A-Za-z\d-]{0,16}$/;

export interface Scope {
  /** For `ConfigTarget.project`. */
  project?: string;
  /** The only folder in which the client loads these servers, if there is one. */
  folder?: string;
  /** What an earlier take-over made of it. */
  earlier?: Front;
  /** The command is about this list. Another project's is only kept as it was. */
  isHere: boolean;
  /** The client prefers a project's entry to the user's of the same name, so each kind has its own. */
  suffix: string;
}

export function scopesOf(target: ConfigTarget, root: unknown, fronts: readonly Front[], host: Host): Scope[] {
  const { client } = target;
  const earlierIn = (project?: string): Front | undefined =>
    fronts.find(({ takenOver }) => takenOver.project === project);
  const folder = projectFolder(target, host);
  const own: Scope = { folder, earlier: earlierIn(), isHere: true, suffix: folder ? "-project" : "" };
  if (!client.projectContainer || folder) return [own];
  const here = projectOf(client, root, process.cwd());
  const projects = new Set([...fronts.flatMap(({ takenOver }) => takenOver.project ?? []), here]);
  return [
    own,
    ...[...projects].map((project) => ({
      project,
      folder: project,
      earlier: earlierIn(project),
      isHere: project === here,
      suffix: "-local",
    })),
  ];
}

export function checkName(name: string): void {
  if (NAME.test(name)) return;
  throw new UserError(
    `--name is ${JSON.stringify(name)}. Use up to 17 letters, digits and hyphens, starting with a letter.`,
  );
}

/** The project whose own config this is. */
function projectFolder({ client, path }: ConfigTarget, host: Host): string | undefined {
  const steps = client.projectFile?.split("/") ?? [];
  const isNamedSo =
    steps.length > 0 &&
    `/${path.replaceAll("\\", "/")}`.replace(/\.jsonc$/, ".json").endsWith(`/${client.projectFile}`);
  const userFolder = dirname(client.locate(host).path);
  const isUsers = realPath(dirname(path)) === realPath(userFolder) && basename(path) !== ".mcp.json";
  if (!isNamedSo || isUsers || path === host.env.OPENCODE_CONFIG) return undefined;
  return steps.reduce((at) => dirname(at), path);
}
