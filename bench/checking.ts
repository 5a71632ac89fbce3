import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY } from "../scripts/compile.ts";
import { type Cell, table } from "../src/system/terminal/table.ts";
import { filterSchema, nestedFilter } from "../test/support/schemas.ts";
import { lineClient } from "./support/line-client.ts";
import { median, rounded, temporaryFolder, timed } from "./support/measure.ts";

const CALLS = 21;

const listSchema = (list: object): object => ({ type: "object", properties: { list } });
const rows = (length: number): object => ({ list: Array.from({ length }, (_, id) => ({ id })) });

const CASES: [string, object, object][] = [
  ["A filter nested 10 deep", filterSchema(), { filter: nestedFilter(10) }],
  ["A filter nested 50 deep", filterSchema(), { filter: nestedFilter(50) }],
  ["A filter nested 100 deep", filterSchema(), { filter: nestedFilter(100) }],
  ["1,000 unique objects", listSchema({ uniqueItems: true }), rows(1000)],
  ["10,000 unique objects", listSchema({ uniqueItems: true }), rows(10_000)],
  ["100 kB against a pattern", listSchema({ pattern: "^(\\w+\\s?)*$" }), { list: "word ".repeat(20_000) }],
];

/** Whole calls over stdio, to a tool that checks its arguments and to one that does not. Each case has a new server. */
export async function run(): Promise<void> {
  using folder = temporaryFolder();
  const config = join(folder.path, "config.json");
  const lines: Cell[][] = [];
  for (const [label, inputSchema, args] of CASES) {
    const tools = [true, false].map((validate) => ({ name: `${validate}`, inputSchema, validate, response: "ok" }));
    writeFileSync(config, JSON.stringify(tools));
    await using client = lineClient([BINARY, "--config", config]);
    await client.open();
    const call = (name: string): Promise<number> =>
      timed(() => client.request("tools/call", { name, arguments: args }));
    const [checked, unchecked]: [number[], number[]] = [[], []];
    for (let round = 0; round < CALLS; round++) {
      unchecked.push(await call("false"));
      checked.push(await call("true"));
    }
    const figures = [checked[0] ?? 0, median(checked), median(unchecked), median(checked) / median(unchecked)];
    lines.push([label, ...figures.map((figure) => rounded(figure, 2))]);
  }
  console.log("A call whose arguments are checked");
  console.log(table(["Arguments", "First, ms", "Median, ms", "Unchecked, ms", "Ratio"], lines));
}
