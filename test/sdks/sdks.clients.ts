/**
 * The official Python and Go SDKs' clients in every mode: `bun run test:sdks`.
 *
 * A client takes a JSON list of steps, then a URL or a server's command and arguments. A step is a call, or `{}` to list
 * every page. It prints the revision that it spoke and each step's result.
 */
import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { MODE_NAMES } from "../../src/modes/modes.ts";
import { BINARY, cleanEnv, ROOT } from "../support/binary.ts";
import { httpServer } from "../support/http.ts";
import { newLog, SEARCH } from "../support/server.ts";

const built = (...path) => join(ROOT, ".sdks", ...path);
const script = join(import.meta.dir, "python", "client.py");

const SDKS = [
  ["Python 1.x", [built("python-v1", "bin", "python"), script], "2025-11-25"],
  ["Python 2.x", [built("python-v2", "bin", "python"), script], "2026-07-28"],
  ["Go", [built("go-client")], "2026-07-28"],
];

const LIST = {};
const REFUND = "payments_refund_charge";
const ARGUMENTS = { charge_id: "ch_1" };

/** For each mode: the refund tool's name, and how many tools are listed before a search and after it. */
const MODES = {
  full: [REFUND, 108, 108],
  gateway: ["payments___refund_charge", 109, 109],
  search: [REFUND, 1, 1],
  dynamic: [REFUND, 1, 6],
  dispatch: [REFUND, 2, 2],
};

async function play(client, steps, transport, args) {
  await using server = transport === "http" ? await httpServer(args) : undefined;
  const command = [...client, JSON.stringify(steps), ...(server ? [server.url] : [BINARY, ...args])];
  const child = Bun.spawn(command, { env: cleanEnv(), stderr: "pipe" });
  const [stdout, stderr, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  if (code !== 0) throw new Error(`The client exited with ${code}:\n${stderr.slice(-3000)}`);
  return JSON.parse(stdout);
}

describe.each(SDKS)("%s", (_, client, newest) => {
  describe.each(["stdio", "http"])("over %s", (transport) => {
    test.each(MODE_NAMES)("lists, searches and calls in %s mode", async (mode) => {
      const [name, listedBefore, listedAfter] = MODES[mode];
      const search = { name: SEARCH, arguments: { query: "give the customer their money back" } };
      const refund = { name, arguments: ARGUMENTS };
      const steps = [LIST, search, LIST, mode === "dispatch" ? { name: "call_tool", arguments: refund } : refund];
      const { logFile, events } = newLog();

      const { protocol, results } = await play(client, steps, transport, ["--mode", mode, "--log-file", logFile]);

      const [before, found, after, result] = results;
      expect(protocol).toBe(mode === "dynamic" ? "2025-11-25" : newest);
      expect([before.length, after.length]).toEqual([listedBefore, listedAfter]);
      expect(found.structuredContent.tools[0].name).toBe(name);
      expect(result.isError).toBeFalsy();
      expect(result.content[0].text).toContain("ch_1");
      expect(events("call_tool").at(-1)).toMatchObject({ arguments: ARGUMENTS });
    });
  });
});
