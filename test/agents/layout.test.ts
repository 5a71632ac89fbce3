import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readDescription } from "../../src/clients/launch/read-description.ts";
import { ROOT } from "../support/binary.ts";

const AGENTS = join(ROOT, "examples", "agents");
const read = (...path) => readFileSync(join(AGENTS, ...path), "utf8");

/** Each package of an agent with the version that it asks for. */
function pinsOf(name) {
  if (existsSync(join(AGENTS, name, "package.json"))) return JSON.parse(read(name, "package.json")).dependencies;
  const lines = read(name, "requirements.txt").trim().split(/\r?\n/);
  return Object.fromEntries(lines.map((line) => line.replace(/\[.*\]/, "").split("==")));
}

test.each(readdirSync(AGENTS).filter((name) => !name.includes(".")))(
  "%s has a sound description, exact pins, and a row that names the package whose version is reported",
  async (name) => {
    const description = await readDescription(join(AGENTS, name, "client.yaml"));
    const pins = pinsOf(name);
    const reported = read("README.md").match(new RegExp(`^\\| \`${name}\` .*?\`(.+?)\``, "m"))[1];
    expect(description.name).toBe(name);
    expect(description.version.join(" ")).toContain(reported);
    expect(Object.keys(pins)).toContain(reported);
    for (const version of Object.values(pins)) expect(version).toMatch(/^\d+\.\d+\.\d+$/);
  },
);
