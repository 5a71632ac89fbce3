import { expect, test } from "bun:test";
import { repairTool } from "../../src/toolset/repair/repair.ts";
import { scratch } from "../support/scratch.ts";
import { EXAMPLES } from "../toolset/repair/examples.ts";
import { CLIENTS, capture } from "./oracle/capture.ts";
import { plainSet } from "./oracle/sets.ts";

const flawed = EXAMPLES.map(([, inputSchema], at) => ({
  name: `t${String(at).padStart(3, "0")}`,
  description: `Example ${at}`,
  annotations: null,
  inputSchema,
}));

test.each(CLIENTS)(
  "%s loses none of the repaired tools, and shows the descriptions that were brought up",
  async (client) => {
    const tools = flawed.map((tool) => repairTool(tool).definition);
    const seen = await capture(client, plainSet(scratch(), { fixed: { tools } }));
    expect(seen.tools.filter(({ shown }) => !shown).map(({ sent }) => sent)).toEqual([]);
    const shown = JSON.stringify(seen.tools.map((tool) => tool.shown));
    expect(shown).toContain("When it is due");
    expect(shown).toContain("A day");
  },
  180_000,
);
