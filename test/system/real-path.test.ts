import { expect } from "bun:test";
import { realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { realPath } from "../../src/system/fs/real-path.ts";
import { needs } from "../support/platform.ts";
import { scratch } from "../support/scratch.ts";

const ROTATE = `const fs = require("fs"), path = process.argv[1];
console.log("ready");
for (;;) { fs.renameSync(path, path + ".1"); fs.writeFileSync(path, ""); }`;

needs("symlinks")("a path keeps its meaning while another process moves its file aside", async () => {
  const folder = realpathSync(scratch());
  const [file, link] = [join(folder, "events.jsonl"), join(folder, "link")];
  writeFileSync(file, "");
  symlinkSync(file, link);
  const rotator = Bun.spawn([process.execPath, "-e", ROTATE, file]);
  try {
    await rotator.stdout.getReader().read();
    const found = new Set(Array.from({ length: 10_000 }, (_, at) => realPath(at % 2 ? file : link)));
    expect([...found]).toEqual([file]);
  } finally {
    rotator.kill();
    await rotator.exited;
  }
});
