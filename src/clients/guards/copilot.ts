/** Copilot CLI takes its rules as flags, which we cannot see. */
import { join } from "node:path";
import { objectAt, textsAt, valueAt } from "../../system/value-at.ts";
import { copilotFolder } from "../folders.ts";
import { clientOnlyKey, nameClash, type Source, sourcesOf } from "./obstacles.ts";
import type { Guards, Scene } from "./types.ts";
import { unreadable } from "./windowed.ts";

export function copilotSettings(scene: Scene): Source[] {
  return sourcesOf(
    scene,
    ["config.json", "settings.json"].map((name) => join(copilotFolder(scene.host), name)),
  );
}

export function copilotGuards(scene: Scene): Guards {
  const { host, config, project, folder, servers } = scene;
  const here = project ?? folder;
  const files = [
    join(copilotFolder(host), "mcp-config.json"),
    join(here, ".mcp.json"),
    join(here, ".github", "mcp.json"),
  ];
  const otherLists = sourcesOf(scene, files, "mcpServers").filter(({ file }) => file !== config);
  function switchedOff(server: string): string | undefined {
    const off = copilotSettings(scene).find(({ value }) => textsAt(value, "disabledMcpServers").includes(server));
    return off && `It is switched off in ${off.file}.`;
  }
  const guards = unreadable(scene, "Copilot CLI", (server) => {
    const entry = servers.get(server);
    const off = switchedOff(server);
    if (off) return off;
    const isFiltered = valueAt(entry, ["tools"]) !== undefined && !textsAt(entry, "tools").includes("*");
    if (isFiltered) return "Only the client can act on its list of tools.";
    const named = Object.values(objectAt(entry, "env")).find((value) => Object.hasOwn(host.env, String(value)));
    if (named !== undefined) return `Only the client reads ${named} as a variable. Write \${${named}}.`;
    return clientOnlyKey(entry, ["oauthClientId", "auth", "oidc"]) ?? nameClash(server, otherLists);
  });
  return { ...guards, escapedGuard: switchedOff };
}
