import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import * as fc from "fast-check";
import { readConfigFile } from "../../src/client-config/config-file.ts";
import { configTarget } from "../../src/clients/known.ts";
import { writeChange } from "../../src/install/change.ts";
import { planAdding, planRemoving } from "../../src/install/plan.ts";
import { jsonConfig, tomlConfig } from "../client-config/arbitrary-configs.ts";
import { FUZZ_TIMEOUT, fuzz } from "../support/fuzz.ts";
import { scratchFile } from "../support/scratch.ts";

const entry = { command: "/opt/é/mcp-rig", args: ["serve"] };
const read = (clientConfig) => readConfigFile(configTarget({ clientConfig }));

test.each([
  ["config.json", jsonConfig],
  ["config.toml", tomlConfig],
])(
  "install then uninstall gives back the bytes of any %s, in UTF-8 or Windows-1252",
  (name, texts) => {
    const path = scratchFile(name, "");
    const check = (text, encoding, displaced) => {
      const bytes = Buffer.from(text, encoding);
      writeFileSync(path, bytes);
      const added = planAdding(read(path), { entries: { "fake-mcp-full": entry, [displaced]: entry }, force: true });
      writeChange(added);
      expect(readFileSync(path, "utf8")).toContain(entry.command);
      const receipt = JSON.parse(JSON.stringify({ before: added.file.config.text, after: added.next.text }));
      writeChange(planRemoving(read(path), receipt));
      expect(readFileSync(path)).toEqual(bytes);
    };
    const property = fc.property(texts, fc.constantFrom("utf8", "latin1"), fc.constantFrom("files", "x"), check);
    return fuzz(property, 100);
  },
  FUZZ_TIMEOUT,
);

test("a change is not written over what the client saved after it was planned", () => {
  const path = scratchFile("config.json", "{}");
  const change = planAdding(read(path), { entries: { "fake-mcp-full": entry } });
  writeFileSync(path, '{"new":1}');
  expect(() => writeChange(change)).toThrow("changes while it is being edited");
  expect(readFileSync(path, "utf8")).toBe('{"new":1}');
});
