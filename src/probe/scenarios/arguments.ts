/** What happens to a call's arguments between the model and the server. */

import { isEqual } from "../../match/match.ts";
import { isObject } from "../../system/json.ts";
import { callOnce, callsTo, mockTool } from "../harness/canary.ts";
import { info, judged, type Scenario } from "../scenario.ts";

const object = { type: "object", properties: { depth: { type: "integer" } } };
const FIELDS: Record<string, [schema: object, value: unknown]> = {
  integer: [{ type: "integer" }, 9_007_199_254_740_991],
  fraction: [{ type: "number" }, -0.25],
  boolean: [{ type: "boolean" }, false],
  digits: [{ type: "string" }, "007"],
  empty: [{ type: "string" }, ""],
  unicode: [{ type: "string" }, 'né "漢字" 🙂\n\\n'],
  json_text: [{ type: "string" }, '{"depth":1}'],
  nothing: [{ type: ["string", "null"] }, null],
  list: [{ type: "array", items: { type: "integer" } }, [1, 2]],
  object: [object, { depth: 1 }],
  object_or_null: [{ anyOf: [object, { type: "null" }] }, { depth: 2 }],
};

const argumentTypes: Scenario = {
  name: "argument_types",
  question: "Do numbers, nulls, objects and awkward strings arrive as the model wrote them?",
  async run(probe) {
    const column = (at: 0 | 1) => Object.fromEntries(Object.entries(FIELDS).map(([name, pair]) => [name, pair[at]]));
    const args = column(1);
    const tool = mockTool("takes_types", { inputSchema: { type: "object", properties: column(0) } });
    const arrived = callsTo((await callOnce(probe, tool, { args })).events, tool.name)[0]?.arguments;
    if (!isObject(arrived))
      return { verdict: "fail", summary: "The call never reached the server", measured: { called: false } };
    const changed = Object.keys({ ...args, ...arrived }).filter((name) => !isEqual(args[name], arrived[name]));
    const exhibit = { sent: args, arrived };
    return judged(
      changed.length === 0,
      "All intact",
      `Changes ${changed.map((name) => (name === "nothing" ? "a null" : name)).join(", ")}`,
      { called: true, changed },
      exhibit,
    );
  },
};

const SUMMARIES = {
  server: "Passed on to the server",
  client: "Refused by the client",
  altered: "Altered, then passed on",
};

const invalidArguments: Scenario = {
  name: "invalid_arguments",
  question: "Who deals with arguments that break the schema: the client or the server?",
  async run(probe) {
    const inputSchema = { type: "object", properties: { amount: { type: "integer" } }, required: ["amount"] };
    const tool = mockTool("takes_amount", { inputSchema });
    const [valid, invalid] = [{ amount: 1 }, { amount: "many" }];
    const { events, hasLeft } = await probe.run({ config: { tools: [tool] } }, async (model) => {
      const shown = await model.find(tool.name);
      for (const args of [valid, invalid]) await model.call(shown, args);
    });
    const [control, call] = callsTo(events, tool.name);
    if (!control) throw new Error("Not even a valid call reached the server.");
    const handler = !call ? "client" : isEqual(call.arguments, invalid) ? "server" : "altered";
    if (hasLeft) return { verdict: "fail", summary: "The model is never told", measured: { handled_by: handler } };
    return info(SUMMARIES[handler], { handled_by: handler });
  },
};

export const ARGUMENTS_SCENARIOS = [argumentTypes, invalidArguments];
