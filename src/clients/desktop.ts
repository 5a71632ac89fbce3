import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../system/user-error.ts";
import { appDataFolder, homeFolder } from "./folders.ts";
import { desktopGuards } from "./guards/windowed.ts";
import { DESKTOP_URL_ISSUE, desktopKeyIssue, desktopNameIssue, desktopRules } from "./rules/desktop.ts";
import type { Client, ConfigPlace, Host } from "./types.ts";

const FILE = join("Claude", "claude_desktop_config.json");

export const desktop: Client = {
  name: "desktop",
  title: "Claude Desktop",
  config: {
    format: "json",
    container: "mcpServers",
    locate(host) {
      const usual = join(appDataFolder(host), FILE);
      if (host.platform === "win32") return onWindows(host, usual);
      // Whether the Linux build honours XDG_CONFIG_HOME is not documented, so a file that exists decides.
      const plain = join(homeFolder(host), ".config", FILE);
      return { path: host.platform === "linux" && !existsSync(usual) && existsSync(plain) ? plain : usual };
    },
    ownFiles: /\/claude_desktop_config\.json$/,
    rejects: ["comment", "trailing comma", "byte-order mark"],
    windowed: true,
    ignoresCwd: true,
    passesVariables: "copy",
    reader: async () => (await import("./reading/windowed.ts")).readDesktop,
    guards: desktopGuards,
    reload: "Quit Claude Desktop (closing its window is not enough) and reopen it.",
    entryIssue(name, entry) {
      return entry.url === undefined ? desktopKeyIssue(name) : DESKTOP_URL_ISSUE;
    },
    toolNameIssue: desktopNameIssue,
  },
  rules: desktopRules,
};

/** The MSIX build reads a private copy of %APPDATA%, and falls back on the real one for a file that the copy lacks. */
function onWindows(host: Host, classic: string): ConfigPlace {
  const packages = join(host.env.LOCALAPPDATA || join(homeFolder(host), "AppData", "Local"), "Packages");
  const packaged = (existsSync(packages) ? readdirSync(packages) : [])
    .filter((name) => /^Claude_/i.test(name))
    .sort()
    .map((name) => join(packages, name, "LocalCache", "Roaming", FILE));
  const existing = packaged.filter((path) => existsSync(path));
  const [path, ...others] = existing.length > 0 || existsSync(classic) ? existing : packaged;
  if (path === undefined) return { path: classic };
  if (others.length > 0) {
    const heading = "Claude Desktop has more than one MSIX package. Name the config to use with --client-config:";
    throw new UserError([heading, path, ...others].join("\n  "));
  }
  const unused = existsSync(classic) ? ` That build does not read ${classic}.` : "";
  return { path, note: `Using the config of Claude Desktop's MSIX package.${unused}` };
}
