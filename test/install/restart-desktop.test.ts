import { expect, test } from "bun:test";
import { configTarget } from "../../src/clients/known.ts";
import { restartsDesktop, withDesktopShut } from "../../src/install/restart-desktop.ts";
import { needs } from "../support/platform.ts";
import { scratch } from "../support/scratch.ts";
import { fakeMac } from "./fake-mac.ts";

needs("shell").each([
  [{ running: true }, ["quit", "edit", "open -a Claude"], true],
  [{ running: false }, ["edit", "open -a Claude"], true],
  [{ running: true, quits: false }, ["edit"], false],
])("Desktop is shut for the edit and then opened: %j", async (state, expected, restarted) => {
  const { host, edit, steps } = fakeMac(state);
  expect(await withDesktopShut(host, edit)).toMatchObject({ restarted });
  expect(steps()).toEqual(expected);
});

needs("shell")("Desktop is opened again when the edit fails", async () => {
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
