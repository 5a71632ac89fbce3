import { join } from "node:path";
import { fakeHome } from "../install/fake-home.ts";
import { BINARY, ROOT } from "../support/binary.ts";
import { writeProgram } from "../support/platform.ts";

export const MSIX = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json";

/**
 * A home whose Desktop is the MSIX build, and whose config has Notepad's line ends. On its `Path`, in a folder with a
 * space, are two .cmd shims as npm writes them: `fake` starts mcp-rig, and `telling` the server that shows its variables.
 */
export function windowsHome(mcpServers = {}, files = {}) {
  const original = `${JSON.stringify({ mcpServers }, null, 2)}\n`.replaceAll("\n", "\r\n");
  const home = fakeHome(original, MSIX, { "Program Files/npm/fake": "#!/bin/sh\n", ...files });
  const bin = join(home.home, "Program Files", "npm");
  writeProgram(join(bin, "fake"), [BINARY]);
  writeProgram(join(bin, "telling"), [process.execPath, join(ROOT, "test/support/telling-server.ts")]);
  const env = { HOME: home.home, PATH: bin };
  const run = (args, more = {}) => home.rig(args, { ...env, ...more });
  const json = async (args, more) => {
    const { stdout, stderr, code } = await run([...args, "--json"], more);
    if (!stdout) throw new Error(stderr);
    return { code, ...JSON.parse(stdout) };
  };
  return { ...home, original, bin, env, run, json };
}
