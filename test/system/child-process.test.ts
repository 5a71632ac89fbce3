import { expect, test } from "bun:test";
import { once } from "node:events";
import { runChild, startChild } from "../../src/system/process/child-process.ts";
import { isAlive } from "../../src/system/process/process-tree.ts";

const script = (code, ...args) => ({ command: process.execPath, args: ["-e", code, ...args], env: {} });
const STUBBORN = 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000); console.log(process.pid)';

test("a child gets its input and arguments as they are, and only the variables given", async () => {
  const launch = {
    ...script("console.log(JSON.stringify([await Bun.stdin.text(), process.argv[1], process.env.HOME]))", "a & $b"),
  };
  const { stdout, code } = await runChild(launch, { input: '"x"\n', timeoutMs: 30_000 });
  expect([code, JSON.parse(stdout)]).toEqual([0, ['"x"\n', "a & $b", null]]);
});

test("stopping ends a grandchild that left the process group and ignores SIGTERM", async () => {
  const parent = `require("child_process").spawn(process.execPath, ["-e", ${JSON.stringify(STUBBORN)}], { detached: true, stdio: "inherit" })`;
  const child = await startChild(script(parent));
  const grandchild = Number(await once(child.stdout, "data"));
  expect(isAlive(grandchild)).toBe(true);
  expect((await child.stop(100)).forced).toBe(true);
  expect([isAlive(child.pid), isAlive(grandchild)]).toEqual([false, false]);
});

test("a deadline ends a child, and a missing program is named", async () => {
  expect((await runChild(script("setInterval(() => {}, 1000)"), { timeoutMs: 50 })).stopped).toBe("timeout");
  await expect(startChild({ command: "/no/such", env: {} })).rejects.toThrow(
    "Cannot start /no/such: it does not exist.",
  );
  await expect(startChild({ command: "no-such", env: {} })).rejects.toThrow("it does not exist on the PATH.");
});
