import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile, NATIVE_FLAGS, ROOT } from "../compile.ts";

export const TARGETS = ["linux", "darwin", "windows"].flatMap((system) => [`${system}-x64`, `${system}-arm64`]);

const HOST = `${process.platform === "win32" ? "windows" : process.platform}-${process.arch}`;

/** Compiles the executable for one of `TARGETS` into a folder, and gives its name. */
export function compileFor(target: string, folder: string): string {
  const name = `mcp-rig-${target}${suffixOf(target)}`;
  compile({ outfile: join(folder, name), flags: target === HOST ? NATIVE_FLAGS : crossFlags(target) });
  if (target.startsWith("darwin") && process.platform === "darwin") signAgain(join(folder, name));
  else if (target === "darwin-x64") console.warn(`${name} has no valid signature: that takes a build on macOS.`);
  return name;
}

/** The flags with which `compile` builds for another system. */
export function crossFlags(target: string): string[] {
  return [`--target=bun-${target}`, `--compile-executable-path=${runtimeFor(target)}`];
}

/** Bun signs an arm64 executable anew, but leaves an x64 one with its own signature, which no longer fits. */
function signAgain(path: string): void {
  for (const args of [["--remove-signature"], ["--force", "--sign", "-"], ["--verify", "--strict"]]) {
    const { exitCode, stderr } = Bun.spawnSync(["codesign", ...args, path]);
    if (exitCode !== 0) throw new Error(`codesign ${args.join(" ")} failed:\n${stderr}`);
  }
}

/** The running Bun's build for another system. It is installed as a package, so it comes through the usual registry. */
export function runtimeFor(target: string): string {
  const name = `@oven/bun-${target.replace("arm64", "aarch64")}`;
  const folder = join(ROOT, "node_modules", ".cache", `bun-${Bun.version}-${target}`);
  const runtime = join(folder, "node_modules", name, "bin", `bun${suffixOf(target)}`);
  if (existsSync(runtime)) return runtime;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ dependencies: { [name]: Bun.version } }));
  const { exitCode, stderr } = Bun.spawnSync([process.execPath, "install", "--os=*", "--cpu=*", "--ignore-scripts"], {
    cwd: folder,
  });
  if (exitCode !== 0 || !existsSync(runtime)) throw new Error(`Cannot install ${name}@${Bun.version}:\n${stderr}`);
  return runtime;
}

function suffixOf(target: string): string {
  return target.startsWith("windows") ? ".exe" : "";
}
