import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import project from "../../package.json" with { type: "json" };
import { ROOT } from "../compile.ts";

export const NOTICES = "THIRD-PARTY-NOTICES.txt";

/** For Node, jsonc-parser names a UMD build whose `require` calls no bundler can follow. */
const jsoncAsModule: Bun.BunPlugin = {
  name: "jsonc-parser as a module",
  setup(build) {
    build.onResolve({ filter: /^jsonc-parser$/ }, () => ({
      path: Bun.resolveSync("jsonc-parser/lib/esm/main.js", ROOT),
    }));
  },
};

/** Builds the command (`main.js`) and the library (`index.js`) for Node 20, with their dependencies inside. */
export async function bundleForNode(outdir: string): Promise<void> {
  rmSync(outdir, { recursive: true, force: true });
  const { metafile } = await Bun.build({
    entrypoints: [join(ROOT, "src", "main.ts"), join(ROOT, "src", "index.ts")],
    outdir,
    target: "node",
    splitting: true,
    metafile: true,
    plugins: [jsoncAsModule],
    naming: { chunk: "chunks/[name]-[hash].js" },
  });
  // The folder is also used outside our package, where nothing else says that it holds ES modules.
  writeFileSync(join(outdir, "package.json"), '{ "type": "module" }\n');
  writeFileSync(join(outdir, NOTICES), noticesFor(Object.keys(metafile?.inputs ?? {})));
}

/** Writes the library's type declarations into `outdir`. */
export function declareTypes(outdir: string): void {
  // Bun builds a git dependency without its dev dependencies.
  const local = join(ROOT, "node_modules", "typescript", "bin", "tsc");
  const tsc = existsSync(local) ? [local] : ["x", `--package=typescript@${project.devDependencies.typescript}`, "tsc"];
  const { exitCode, stdout, stderr } = Bun.spawnSync(
    [process.execPath, ...tsc, "--project", join(import.meta.dir, "tsconfig.types.json"), "--outDir", outdir],
    { cwd: ROOT },
  );
  if (exitCode !== 0) throw new Error(`tsc failed:\n${stdout}${stderr}`);
}

/** The licence of each package that has code in the bundle, and the notice of the search data. */
function noticesFor(inputs: readonly string[]): string {
  const folders = inputs.flatMap(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path.replaceAll("\\", "/")) ?? [],
  );
  const notices = [...new Set(folders)].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)\b/i.test(file));
    const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  const data = readFileSync(join(ROOT, "src", "search", "vectors", "word-vectors.NOTICE"), "utf8").trim();
  const heading =
    "mcp-rig contains these packages and data. Its executables also contain Bun: https://bun.com/docs/project/license";
  return `${[heading, ...notices.sort(), data].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
