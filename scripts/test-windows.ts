/**
 * Runs test/windows and the release's smoke test, or the tests named, on the Windows executable under Wine 10.
 * It needs root and debootstrap on Linux x64. Wine goes into .wine/, or into the folder that RIG_WINE names.
 *
 *   bun run test:windows [FILE…] [-t PATTERN]
 *   bun run test:windows --exec COMMAND…    runs any command there, such as `wine dist/mcp-rig.exe check`
 *
 * For tests that start Node, put a node.exe into .wine/root/opt/bin. Some hold only on Windows itself: under Wine,
 * `Bun.build` cannot write its files, Node's pipes fail, and Bun warns on stderr when it runs a script of the project.
 */
import { copyFileSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { compile, ROOT } from "./compile.ts";
import { crossFlags, runtimeFor } from "./release/targets.ts";

const TARGET = "windows-x64";
const root = join(resolve(process.env.RIG_WINE || join(ROOT, ".wine")), "root");

function run(script: string, ...args: string[]): void {
  const command = ["sh", join(import.meta.dir, "wine", script), root, ...args];
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin` };
  const { exitCode } = Bun.spawnSync(command, { env, stdio: ["ignore", "inherit", "inherit"] });
  if (exitCode !== 0) process.exit(exitCode ?? 1);
}

if (process.platform !== "linux" || process.arch !== "x64" || process.getuid?.() !== 0) {
  console.error("This needs root on Linux x64. On Windows itself, `bun test` includes test/windows.");
  process.exit(2);
}
run("set-up.sh");
mkdirSync(join(root, "opt", "bin"), { recursive: true });
copyFileSync(runtimeFor(TARGET), join(root, "opt", "bin", "bun.exe"));
compile({ outfile: join(ROOT, "dist", "mcp-rig.exe"), flags: crossFlags(TARGET) });

const args = process.argv.slice(2);
const inside = (...command: string[]): void => run("inside.sh", ROOT, ...command);
if (args[0] === "--exec") inside(...args.slice(1));
else {
  const namesFiles = args.some((arg) => arg.includes("test/"));
  inside("wine", "bun", "test", ...(namesFiles ? [] : ["test/windows"]), ...args);
  if (args.length === 0) inside("sh", "scripts/smoke-test.sh", "--wine", "dist/mcp-rig.exe");
}
