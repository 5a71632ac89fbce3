/** Claude Desktop, Cursor and VS Code keep what the user switched off or approved where we cannot read it. */
import { join } from "node:path";
import { listAt, objectAt } from "../../system/value-at.ts";
import { appDataFolder, homeFolder } from "../folders.ts";
import { clientOnlyKey, nameClash, sourcesOf } from "./obstacles.ts";
import type { Guards, Scene } from "./types.ts";
import { fitsWildcard } from "./wildcards.ts";

export function desktopGuards(scene: Scene): Guards {
  return unreadable(scene, "Claude Desktop", (server) =>
    clientOnlyKey(scene.servers.get(server), ["url", "toolPolicy"]),
  );
}

/** Its command line reads the same servers, and has rules such as `Mcp(server:tool)`. */
export function cursorGuards(scene: Scene): Guards {
  const { host, config, project, folder, servers } = scene;
  const [own, here] = [join(homeFolder(host), ".cursor"), join(project ?? folder, ".cursor")];
  const otherLists = sourcesOf(scene, [join(own, "mcp.json"), join(here, "mcp.json")], "mcpServers").filter(
    ({ file }) => file !== config,
  );
  const denials = sourcesOf(scene, [join(own, "cli-config.json"), join(here, "cli.json")], "permissions", "deny");
  return unreadable(scene, "Cursor", (server) => {
    const namesIt = (rule: unknown): boolean => fitsWildcard(/^Mcp\(([^:)]+)/i.exec(String(rule))?.[1] ?? "", server);
    const holder = denials.find(({ value }) => listAt(value).some(namesIt));
    return (
      editorOnly(servers.get(server)) ??
      nameClash(server, otherLists) ??
      (holder && `${holder.file} has a rule for it.`)
    );
  });
}

export function vscodeGuards(scene: Scene): Guards {
  const { host, config, project, folder, servers } = scene;
  const folders = [join(appDataFolder(host), "Code", "User"), join(project ?? folder, ".vscode")];
  const sources = (name: string, key: string) =>
    sourcesOf(
      scene,
      folders.map((at) => join(at, name)),
      key,
    );
  const otherLists = sources("mcp.json", "servers").filter(({ file }) => file !== config);
  const alwaysAsked = sources("settings.json", "chat.tools.eligibleForAutoApproval");
  return unreadable(scene, "VS Code", (server, tools) => {
    const namesIt = ([key, isEligible]: [string, unknown]): boolean =>
      isEligible === false &&
      (key.startsWith(`${server}/`) || tools.some(({ name }) => name === key.split("/").at(-1)));
    const holder = alwaysAsked.find(({ value }) => Object.entries(objectAt(value)).some(namesIt));
    return (
      editorOnly(servers.get(server)) ??
      nameClash(server, otherLists) ??
      (holder && `${holder.file} has a rule for it.`)
    );
  });
}

/** How Cursor and VS Code refer to a variable, or to one of the names that they fill in themselves. */
export function editorReference(name: string): string {
  return /^(workspaceFolder(Basename)?|pathSeparator)$/.test(name) ? `\${${name}}` : `\${env:${name}}`;
}

function editorOnly(entry: unknown): string | undefined {
  const reference = /\$\{(\/|(input|config|command|workspaceFolder):[^}]*)\}/.exec(JSON.stringify(entry));
  if (reference) return `Only the client can fill in its ${reference[0]}.`;
  return clientOnlyKey(entry, ["auth", "oauth", "envFile", "sandboxEnabled", "dev"]);
}

export function unreadable({ config }: Scene, title: string, obstacle: Guards["obstacle"]): Guards {
  return {
    books: [{ source: config, decide: () => "default", patterns: () => [] }],
    obstacle,
    notes: () => [
      `Tools that you switched off or set to ask inside ${title} are kept where mcp-rig cannot read them, so that was not carried over. Name them with --deny or --direct.`,
    ],
  };
}
