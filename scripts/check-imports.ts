/** Fails when an import breaks the layers of docs/architecture.md. Biome finds cycles between files. */
import { readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

const LAYERS = [
  ["main.ts", "index.ts", "cli"],
  ["probe", "install", "doctor"],
  ["rig"],
  ["catalog", "mock", "upstream", "agent", "modes", "server", "report", "clients", "model"],
  ["toolset", "search", "events", "match", "connect"],
  ["data"],
  ["system"],
];

/** The only imports between two folders of one layer. */
const SIDEWAYS = new Set([
  ...["main.ts>cli", "probe>install", "doctor>install", "install>doctor", "mock>catalog", "upstream>mock"],
  ...["toolset>events", "connect>toolset", "connect>events"],
]);

const source = process.argv[2] ?? join(import.meta.dir, "..", "src");
const folderOf = (file: string): string => file.split(sep)[0] ?? file;
const layerOf = (folder: string): number => LAYERS.findIndex((layer) => layer.includes(folder));
const faults: string[] = [];

for (const file of new Bun.Glob("**/*.ts").scanSync(source)) {
  const from = folderOf(file);
  if (layerOf(from) === -1) faults.push(`${file}: ${from} is in no layer`);
  // Bun's own import scanner leaves out type imports, and they count too.
  for (const [, path = ""] of readFileSync(join(source, file), "utf8").matchAll(/(?:from|import)\s*\(?"(\.[^"]+)"/g)) {
    const to = folderOf(relative(source, join(source, dirname(file), path)));
    if (to === from || to === ".." || layerOf(to) > layerOf(from) || SIDEWAYS.has(`${from}>${to}`)) continue;
    faults.push(`${file}: ${from} may not import ${to}`);
  }
}

console.log(faults.join("\n") || "Imports follow the layers.");
process.exitCode = faults.length > 0 ? 1 : 0;
