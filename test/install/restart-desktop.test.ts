import { expect, test } from "bun:test";
import { appendFileSync, chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { configTarget } from "../../src/clients/known.ts";
import { restartsDesktop, withDesktopShut } from "../../src/install/restart-desktop.ts";
import { scratch } from "../support/scratch.ts";

/** Stand-ins for macOS's `osascript` and `open`, which write down what they were asked. */
function fakeMac({ running, quits = true }) {
  const quit = quits ? 'echo quit >> "$HOME/steps"; echo false > "$HOME/running"' : "exit 1";
  const home = scratch({
    steps: "",
    running: `${running}\n`,
    osascript: `#!/bin/sh\ncase "$2" in quit*) ${quit};; *) read state < "$HOME/running"; echo $state;; esac\n`,
    open: '#!/bin/sh\necho "open $*" >> "$HOME/steps"\n',
  });
  for (const name of ["osascript", "open"]) chmodSync(join(home, name), 0o755);
  return {
    host: { platform: "darwin", env: { HOME: home, PATH: home } },
    edit: async () => appendFileSync(join(home, "steps"), "edit\n"),
    steps: () => readFileSync(join(home, "steps"), "utf8").trim().split("\n"),
  };
}

test.each([
  [{ running: true }, ["quit", "edit", "open -a Claude"], true],
  [{ running: false }, ["edit", "open -a Claude"], true],
  [{ running: true, quits: false }, ["edit"], false],
])("Desktop is shut for the edit and then opened: %j", async (state, expected, restarted) => {
  const { host, edit, steps } = fakeMac(state);
  expect(await withDesktopShut(host, edit)).toMatchObject({ restarted });
  expect(steps()).toEqual(expected);
});

test("Desktop is opened again when the edit fails", async () => {
  const { host, steps } = fakeMac({ running: true });
  await expect(withDesktopShut(host, () => Promise.reject(new Error("no")))).rejects.toThrow("no");
  expect(steps()).toEqual(["quit", "open -a Claude"]);
});

test.each([
  ["darwin", {}, {}, true],
  ["darwin", { NO_RESTART: "0" }, {}, true],
  ["darwin", { NO_RESTART: "" }, {}, true],
  ["darwin", { NO_RESTART: "1" }, {}, false],
  ["darwin", {}, { client: "cursor" }, false],
  ["darwin", {}, { clientConfig: "/elsewhere/claude_desktop_config.json" }, false],
  ["linux", {}, {}, false],
])("on %s with %j and %j, a restart is %p", (platform, env, flags, expected) => {
  const host = { platform, env: { HOME: scratch(), ...env } };
  expect(restartsDesktop(configTarget(flags, host), host)).toBe(expected);
});
