import { writeFileSync } from "node:fs";
import { ROOT } from "./compile.ts";

export function writeSchema(path: string, schema: object): void {
  writeFileSync(path, `${JSON.stringify(schema, null, 2)}\n`);
  Bun.spawnSync([process.execPath, "x", "biome", "format", "--write", path], { cwd: ROOT });
}
