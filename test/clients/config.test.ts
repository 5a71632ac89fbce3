import { expect, test } from "bun:test";
import { join } from "node:path";
import { configTarget } from "../../src/clients/known.ts";
import { withSlashes } from "../support/platform.ts";
import { scratch } from "../support/scratch.ts";

const DESKTOP = "Claude/claude_desktop_config.json";
const CLASSIC = `AppData/Roaming/${DESKTOP}`;
const msix = (name) => `AppData/Local/Packages/Claude_${name}/LocalCache/Roaming/${DESKTOP}`;

function locate(client, platform, { files = {}, env = () => ({}) } = {}) {
  const home = scratch(files);
  const variable = platform === "win32" ? "USERPROFILE" : "HOME";
  const { path, note } = configTarget({ client }, { platform, env: { [variable]: home, ...env(home) } });
  expect(path).toStartWith(home);
  return { path: withSlashes(path.slice(home.length + 1)), note };
}

test.each([
  ["desktop", "darwin", `Library/Application Support/${DESKTOP}`],
  ["desktop", "win32", CLASSIC],
  ["desktop", "linux", `.config/${DESKTOP}`],
  ["vscode", "darwin", "Library/Application Support/Code/User/mcp.json"],
  ["vscode", "win32", "AppData/Roaming/Code/User/mcp.json"],
  ["vscode", "linux", ".config/Code/User/mcp.json"],
  ...["darwin", "win32", "linux"].flatMap((platform) => [
    ["claude-code", platform, ".claude.json"],
    ["cursor", platform, ".cursor/mcp.json"],
    ["codex", platform, ".codex/config.toml"],
    ["gemini", platform, ".gemini/settings.json"],
  ]),
])("%s on %s keeps its config in %s", (client, platform, path) => {
  expect(locate(client, platform).path).toBe(path);
});

test.each([
  ["claude-code", "linux", "CLAUDE_CONFIG_DIR", "moved/.claude.json"],
  ["codex", "linux", "CODEX_HOME", "moved/config.toml"],
  ["gemini", "linux", "GEMINI_CLI_HOME", "moved/.gemini/settings.json"],
  ["vscode", "linux", "XDG_CONFIG_HOME", "moved/Code/User/mcp.json"],
  ["desktop", "linux", "XDG_CONFIG_HOME", `moved/${DESKTOP}`],
  ["desktop", "win32", "APPDATA", `moved/${DESKTOP}`],
])("%s on %s follows %s", (client, platform, variable, path) => {
  expect(locate(client, platform, { env: (home) => ({ [variable]: join(home, "moved") }) }).path).toBe(path);
});

test("on Linux, Desktop's existing file beats an XDG folder that has none", () => {
  const env = (home) => ({ XDG_CONFIG_HOME: join(home, "moved") });
  expect(locate("desktop", "linux", { files: { [`.config/${DESKTOP}`]: {} }, env }).path).toBe(`.config/${DESKTOP}`);
});

test("on Windows the MSIX file beats the classic one, and the choice is told", () => {
  const { path, note } = locate("desktop", "win32", { files: { [CLASSIC]: {}, [msix("a")]: {} } });
  expect(path).toBe(msix("a"));
  expect(note).toMatch(/MSIX.*does not read .*AppData.Roaming/);
});

test("an MSIX package with no config gets one, unless the classic file exists", () => {
  const files = { "AppData/Local/Packages/Claude_a/Settings/settings.dat": "" };
  expect(locate("desktop", "win32", { files }).path).toBe(msix("a"));
  expect(locate("desktop", "win32", { files: { ...files, [CLASSIC]: {} } }).path).toBe(CLASSIC);
});

test("two MSIX configs are listed, and neither is chosen", () => {
  const files = { [msix("a")]: {}, [msix("b")]: {} };
  expect(() => locate("desktop", "win32", { files })).toThrow(/--client-config:\n.*Claude_a.*\n.*Claude_b/);
});

test.each([
  ["/p/.mcp.json", "claude-code"],
  ["/p/.vscode/mcp.json", "vscode"],
  ["/p/.cursor/mcp.json", "cursor"],
  ["/p/any.toml", "codex"],
  ["/p/.gemini/settings.json", "gemini"],
  ["/p/any.json", "desktop"],
])("without --client, %s is taken for a config of %s", (clientConfig, id) => {
  expect(configTarget({ clientConfig }).client.name).toBe(id);
});

test("a client's name ignores case, and a misspelt one gets the list and a hint", () => {
  expect(configTarget({ client: " Cursor ", clientConfig: "/p/.mcp.json" }).client.name).toBe("cursor");
  expect(() => configTarget({ client: "cursr" })).toThrow(/opencode or copilot\. Did you mean "cursor"/);
});
