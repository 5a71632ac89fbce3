import { catalogTools } from "../src/catalog/source.ts";
import { print } from "../src/system/terminal/print.ts";
import { table } from "../src/system/terminal/table.ts";
import { BINARY, cleanEnv, rig } from "../test/support/binary.ts";
import { removeScratch, scratchFile } from "../test/support/scratch.ts";
import { median, rounded } from "./support/measure.ts";

const ROUNDS = 200;

/** An agent that sends each request twice, to the provider and through `eval`, and writes down the times. */
const AGENT = `
import { readFileSync, writeFileSync } from "node:fs";
const [direct, bodiesFile, out] = process.argv.slice(2);
const times = [];
for (const body of JSON.parse(readFileSync(bodiesFile, "utf8"))) {
  const ways = [[], []];
  for (let round = 0; round < 2 * ${ROUNDS}; round++) {
    const start = performance.now();
    const reply = await fetch([direct, process.env.RIG_MODEL_URL][round % 2] + "/v1/chat/completions", { method: "POST", body });
    if (!(await reply.text()).includes("[DONE]")) throw new Error("The reply is not whole.");
    ways[round % 2].push(performance.now() - start);
  }
  times.push(ways);
}
writeFileSync(out, JSON.stringify(times));`;

/** What standing between a client and its model adds to a request, from the first byte sent to the last received. */
export async function run(): Promise<void> {
  const script = scratchFile("script.json", { steps: Array(21).fill({ call: "orders_list_orders" }) });
  const model = Bun.spawn([BINARY, "model", "--script", script], { env: cleanEnv() });
  try {
    const reader = model.stdout.getReader();
    const [url = ""] = /http:\S+/.exec(Buffer.from((await reader.read()).value ?? []).toString()) ?? [];
    void (async () => {
      while (!(await reader.read()).done);
    })();
    const cases = [
      ["2 tools", body(2, 0)],
      ["108 tools", body(108, 0)],
      ["108 tools, 20 results", body(108, 20)],
      ["108 tools, and one withheld", body(108, 0, "bash")],
    ];
    const out = scratchFile("times.json", "");
    const words = [
      process.execPath,
      scratchFile("agent.mjs", AGENT),
      url,
      scratchFile(
        "bodies.json",
        cases.map(([, text]) => text),
      ),
      out,
    ];
    const tasks = scratchFile("tasks.json", { tasks: [{ name: "bench", prompt: "Go.", answer: "Done." }] });
    const flags = ["--model", "m", "--model-url", url, "--max-steps", "1000", "--max-tokens", "1000000000"];
    const { stdout } = await rig(["eval", tasks, "--command", words.map((word) => `"${word}"`).join(" "), ...flags]);
    if ((await Bun.file(out).size) === 0) throw new Error(stdout);
    const times: [number[], number[]][] = await Bun.file(out).json();
    const rows = cases.map(([name = "", text = ""], at) => {
      const [direct, through] = (times[at] ?? []).map(median);
      return [
        name,
        Math.round(text.length / 1000),
        ...[direct, through, through - direct, through / direct].map((value) => rounded(value, 2)),
      ];
    });
    print(table(["Request", "kB", "Direct, ms", "Through eval, ms", "Added, ms", "Ratio"], rows));
  } finally {
    model.kill();
    removeScratch();
  }
}

function body(tools: number, results: number, ...own: string[]): string {
  const served = catalogTools(tools).map(({ definition: { name, description, inputSchema } }) => ({
    name: `probe_${name}`,
    description,
    parameters: inputSchema,
  }));
  const turn = (at: number): object[] => [
    {
      role: "assistant",
      tool_calls: [{ id: `c${at}`, type: "function", function: { name: "probe_orders_list_orders", arguments: "{}" } }],
    },
    { role: "tool", tool_call_id: `c${at}`, content: "An order. ".repeat(500) },
  ];
  return JSON.stringify({
    model: "m",
    stream: true,
    messages: [{ role: "user", content: "Go." }, ...Array.from({ length: results }, (_, at) => turn(at)).flat()],
    tools: [...served, ...own.map((name) => ({ name }))].map((each) => ({ type: "function", function: each })),
  });
}
