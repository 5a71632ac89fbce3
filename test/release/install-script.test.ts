import { expect } from "bun:test";
import { chmodSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installScript } from "../../scripts/release/install-script.ts";
import { TARGETS } from "../../scripts/release/targets.ts";
import { needs } from "../support/platform.ts";
import { scratch } from "../support/scratch.ts";

/** A release whose executables only print their own names. */
function fakeRelease() {
  const names = TARGETS.map((target) => `mcp-rig-${target}${target.startsWith("windows") ? ".exe" : ""}`);
  const files = names.map((name) => [name, `#!/bin/sh\necho ${name}\n`]);
  const sums = files.map(([name, text]) => `${Bun.SHA256.hash(text, "hex")}  ${name}\n`);
  return scratch({ ...Object.fromEntries(files), SHA256SUMS: sums.join("") });
}

/** Pipes the script into `sh`, as users do, on a system that says it is another. */
async function install(
  args,
  { system = "Linux", cpu = "x86_64", tools = {}, script = installScript("v1", {}), home = scratch() } = {},
) {
  const stubs = {
    uname: `[ "$1" = -s ] && echo ${system} || echo ${cpu}`,
    ldd: "echo GNU libc",
    sysctl: "echo 0",
    ...tools,
  };
  const bin = scratch();
  for (const [name, body] of Object.entries(stubs))
    writeFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  const env = { HOME: home, PATH: `${bin}:/usr/bin:/bin` };
  const child = Bun.spawn(["/bin/sh", "-s", "--", ...args], {
    env,
    cwd: home,
    stdin: new Blob([script]),
    stderr: "pipe",
  });
  const [stdout, stderr, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  return { stdout, stderr, code, home };
}

needs("shell").each([
  ["Linux", "x86_64", {}, "mcp-rig-linux-x64"],
  ["Linux", "aarch64", {}, "mcp-rig-linux-arm64"],
  ["Darwin", "x86_64", {}, "mcp-rig-darwin-x64"],
  ["Darwin", "arm64", {}, "mcp-rig-darwin-arm64"],
  ["Darwin", "x86_64", { sysctl: "echo 1" }, "mcp-rig-darwin-arm64"],
  ["MINGW64_NT-10.0-26100", "x86_64", {}, "mcp-rig-windows-x64.exe"],
  ["MINGW64_NT-10.0-26100-ARM64", "x86_64", {}, "mcp-rig-windows-arm64.exe"],
])("%s on %s %j gets %s", async (system, cpu, tools, name) => {
  const { stdout, home } = await install(["--from", fakeRelease()], { system, cpu, tools });
  const installed = name.endsWith(".exe") ? "mcp-rig.exe" : "mcp-rig";
  expect(stdout).toStartWith(`Installed mcp-rig ${name} as ${home}/.local/bin/${installed}\n`);
  expect(readdirSync(join(home, ".local/bin"))).toEqual([installed]);
});

needs("shell")("a release's own copy downloads from that release", async () => {
  const release = fakeRelease();
  await using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    routes: {
      "/some/one/releases/download/v1.2.3/:name": ({ params }) => new Response(Bun.file(join(release, params.name))),
    },
  });
  const script = installScript("v1.2.3", { GITHUB_SERVER_URL: server.url.origin, GITHUB_REPOSITORY: "some/one" });
  const { code, home } = await install(["--dir", "my tools"], { script });
  expect(code).toBe(0);
  expect(Bun.spawnSync([join(home, "my tools", "mcp-rig")]).stdout.toString()).toBe("mcp-rig-linux-x64\n");
});

needs("shell")("a download with the wrong sum is never run, and the installed copy stays", async () => {
  const release = fakeRelease();
  const home = scratch({ "bin/mcp-rig": "the old one" });
  writeFileSync(join(release, "mcp-rig-linux-x64"), `#!/bin/sh\ntouch "${home}/bin/ran"\n`);
  chmodSync(join(release, "mcp-rig-linux-x64"), 0o755);
  const result = await install(["--from", release, "--dir", "bin"], { home });
  expect(result).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("The checksum of mcp-rig-linux-x64 is wrong"),
  });
  expect(readdirSync(join(home, "bin"))).toEqual(["mcp-rig"]);
  expect(readFileSync(join(home, "bin/mcp-rig"), "utf8")).toBe("the old one");
});

needs("shell").each([
  ["no address", [], {}, "This copy belongs to no release."],
  ["another system", ["--from", "."], { system: "FreeBSD" }, "There is no executable for FreeBSD."],
  ["another processor", ["--from", "."], { cpu: "riscv64" }, "There is no executable for riscv64."],
  ["musl", ["--from", "."], { tools: { ldd: "echo musl libc >&2; exit 1" } }, "needs glibc"],
  ["a missing release", ["--from", "nowhere"], {}, "Cannot fetch nowhere/SHA256SUMS."],
  ["an unlisted file", ["--from", scratch({ SHA256SUMS: "" })], {}, "The release has no mcp-rig-linux-x64"],
])("%s is refused with the reason", async (_, args, options, message) => {
  const { code, stderr } = await install(args, options);
  expect(stderr).toContain(message);
  expect(code).toBeGreaterThan(0);
});
