/**
 * Runs test/clients/*.clients.ts, or the files named, against the real clients at pinned versions.
 * They are installed into .clients/, or into the folder that RIG_CLIENTS names.
 *
 *   bun run test:clients [FILE…] [-t PATTERN]
 *   bun run test:clients --exec COMMAND…    runs any command with the clients on its PATH, in the same isolation
 */
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { ROOT } from "./compile.ts";
import { loopbackOnly, PINNED } from "./real-clients.ts";
import { runStep } from "./run-step.ts";

const folder = resolve(process.env.RIG_CLIENTS || join(ROOT, ".clients"));
const bin = join(folder, "bin");
const home = mkdtempSync(join(tmpdir(), "mcp-rig-clients-"));
process.on("exit", () => rmSync(home, { recursive: true, force: true }));

/** Installs the clients that are missing or of another version. A client's link in `bin` is made last. */
function install(offline: string[]): void {
  const missing = PINNED.filter(({ program, name, version }) => {
    const manifest = join(folder, "node_modules", name, "package.json");
    return !existsSync(join(bin, program)) || JSON.parse(readFileSync(manifest, "utf8")).version !== version;
  });
  if (missing.length === 0 && existsSync(join(bin, "node"))) return;
  const node = Bun.which("node");
  if (!node) throw new Error("The clients need Node 20 or later, and npm.");
  mkdirSync(bin, { recursive: true });
  for (const { program } of missing) rmSync(join(bin, program), { force: true });
  const dependencies = Object.fromEntries(PINNED.map(({ name, version }) => [name, version]));
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, dependencies }));
  runStep(["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"], folder, process.env);
  for (const { program, name, setUp } of missing) {
    const env = { HOME: home, PATH: "/usr/bin:/bin" };
    if (setUp) runStep([...offline, node, join("node_modules", name, setUp)], folder, env);
    symlinkSync(join("..", "node_modules", ".bin", program), join(bin, program));
  }
  rmSync(join(bin, "node"), { force: true });
  symlinkSync(node, join(bin, "node"));
}

function testCommand(args: string[]): string[] {
  const named = args.map((arg) => (arg.endsWith(".clients.ts") ? resolve(arg) : arg));
  const all = [...new Bun.Glob("test/clients/*.clients.ts").scanSync({ cwd: ROOT, absolute: true })].sort();
  return [process.execPath, "test", ...(args.some((arg) => arg.endsWith(".clients.ts")) ? [] : all), ...named];
}

const offline = loopbackOnly();
install(offline);
const args = process.argv.slice(2);
const env = { HOME: home, TMPDIR: tmpdir(), PATH: bin, RIG_CLIENTS: folder, TERM: process.env.TERM };
runStep([...offline, ...(args[0] === "--exec" ? args.slice(1) : testCommand(args))], ROOT, env);
