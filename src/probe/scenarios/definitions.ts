/** How much of a tool's description and schemas reaches the model. */

import { keptLength } from "../../fates/compare.ts";
import { isEqual } from "../../match/match.ts";
import { count } from "../../system/words.ts";
import { schemaIssues } from "../../toolset/validate.ts";
import { definitionCheck, notTried } from "../guided/checks.ts";
import { answering, callOnce, callsTo, mockTool, ruler, token } from "../harness/canary.ts";
import { judged, type Scenario } from "../scenario.ts";

const DESCRIPTION_LENGTH = 20_000;

const longDescription: Scenario = {
  name: "long_description",
  question: "Does a description of 20,000 characters reach the model whole?",
  async run(probe) {
    const description = ruler(DESCRIPTION_LENGTH).replaceAll("\n", " ");
    const { shown } = (await callOnce(probe, mockTool("wordy_tool", { description }))).value;
    const kept = keptLength(description, shown?.description ?? "");
    const failed = shown ? `Cut after ${count(kept)} characters` : "The tool was dropped";
    return judged(kept === DESCRIPTION_LENGTH, "Whole", failed, { kept, via: shown?.via ?? null }, shown);
  },
  guided: () =>
    definitionCheck((word) => ({
      tools: [mockTool("canary_wordy", { description: `${ruler(DESCRIPTION_LENGTH)} A canary token: ${word}` })],
      step: "Call canary_wordy, and read its description to the end.",
    })),
};

const WITH_REF = {
  type: "object",
  properties: { address: { $ref: "#/$defs/Address" } },
  required: ["address"],
  $defs: {
    Address: { type: "object", properties: { street_line: { type: "string" }, zone: { $ref: "#/$defs/Zone" } } },
    Zone: { type: "string", enum: ["inner_zone", "outer_zone"] },
  },
};

const schemaRef: Scenario = {
  name: "schema_ref",
  question: "Does the model see what a nested $ref points to, and do such arguments arrive intact?",
  async run(probe) {
    const args = { address: { street_line: "1 High St", zone: "outer_zone" } };
    const { value, events } = await callOnce(probe, mockTool("takes_ref", { inputSchema: WITH_REF }), { args });
    const text = JSON.stringify(value.shown ?? null);
    const visible = text.includes("street_line") && text.includes("outer_zone");
    const form = !value.shown ? "dropped" : !visible ? "lost" : text.includes('"$ref"') ? "kept" : "inlined";
    const intact = isEqual(callsTo(events, "takes_ref")[0]?.arguments, args);
    const failed = visible
      ? "The arguments did not arrive intact"
      : value.shown
        ? "The model cannot see its target"
        : "The tool was dropped";
    return judged(visible && intact, form === "kept" ? "Kept" : "Inlined", failed, { form, intact }, value.shown);
  },
  guided() {
    const address = { type: "object", properties: { street: { type: "string" }, floor: { type: "integer" } } };
    const inputSchema = {
      type: "object",
      properties: { address: { $ref: "#/$defs/Address" } },
      $defs: { Address: address },
    };
    const args = { address: { street: "High St", floor: 3 } };
    return {
      tools: [mockTool("canary_takes_ref", { inputSchema })],
      step: `Call canary_takes_ref with ${JSON.stringify(args)}.`,
      judge({ events }) {
        const [call] = callsTo(events, "canary_takes_ref");
        if (!call) return notTried("canary_takes_ref");
        const intact = isEqual(call.arguments, args);
        return judged(
          intact,
          "The arguments arrived intact",
          "The arguments did not arrive intact",
          { intact },
          call.arguments,
        );
      },
    };
  },
};

const branch = (name: string) => ({ type: "object", properties: { [name]: { type: "string" } }, required: [name] });
const WITH_ANY_OF = { type: "object", anyOf: [branch("by_number"), branch("by_email")] };
const ANY_OF_INPUTS = [{ by_number: "7" }, { by_email: "a@example.com" }];

const ANY_OF_SUMMARIES = {
  kept: "Kept",
  flattened: "Flattened into one object",
  typescript: "Declared as a TypeScript type",
  unsatisfiable: "Rewritten so that no input fits",
  lost: "The model cannot see both alternatives",
  dropped: "The tool was dropped",
};

const schemaAnyOf: Scenario = {
  name: "schema_any_of",
  question: "Can the model still satisfy a schema with anyOf at its top?",
  async run(probe) {
    const { value, events } = await callOnce(probe, mockTool("takes_either", { inputSchema: WITH_ANY_OF }), {
      args: ANY_OF_INPUTS[1],
    });
    const { shown } = value;
    const schema = shown?.schema;
    let form: keyof typeof ANY_OF_SUMMARIES = schema ? (schema.anyOf ? "kept" : "flattened") : "typescript";
    if (!shown) form = "dropped";
    else if (!["by_number", "by_email"].every((name) => JSON.stringify(shown).includes(name))) form = "lost";
    else if (schema && ANY_OF_INPUTS.some((input) => schemaIssues(schema, input).length > 0)) form = "unsatisfiable";
    const called = callsTo(events, "takes_either").length > 0;
    const usable = ["kept", "flattened", "typescript"].includes(form);
    const failed = usable ? "The client refused a valid call" : ANY_OF_SUMMARIES[form];
    return judged(usable && called, ANY_OF_SUMMARIES[form], failed, { form, called }, shown);
  },
};

/** Each value is unusual, so that it can be found in whatever the client makes of the schema, even TypeScript. */
const KEYWORDS = {
  pattern: { type: "string", pattern: "quux" },
  minimum: { type: "integer", minimum: 4217 },
  maximum: { type: "integer", maximum: 9341 },
  maxLength: { type: "string", maxLength: 5309 },
  minItems: { type: "array", items: { type: "string" }, minItems: 6113 },
  format: { type: "string", format: "date-time" },
  default: { type: "string", default: "corge" },
  enum: { type: "string", enum: ["grault"] },
  description: { type: "string", description: "garply" },
};

const schemaKeywords: Scenario = {
  name: "schema_keywords",
  question: "Does the model see pattern, minimum, default and the other constraints?",
  async run(probe) {
    const entries = Object.entries(KEYWORDS);
    const properties = Object.fromEntries(entries.map(([, schema], at) => [`field${at}`, schema]));
    const tool = mockTool("constrained", { inputSchema: { type: "object", properties } });
    const { shown } = (await callOnce(probe, tool)).value;
    const text = JSON.stringify(shown ?? null);
    const removed = entries
      .filter(([, schema]) => !text.includes(String(Object.values(schema).at(-1))))
      .map(([keyword]) => keyword);
    return judged(
      removed.length === 0,
      "All kept",
      shown ? `Removes ${removed.join(", ")}` : "The tool was dropped",
      { removed },
      shown,
    );
  },
};

const booleanSchema: Scenario = {
  name: "boolean_schema",
  question: "Does a tool work when a parameter's schema is just `true`?",
  async run(probe) {
    const odd = answering("takes_anything", { inputSchema: { type: "object", properties: { anything: true } } });
    const other = answering("bystander");
    const { value } = await probe.run({ config: { tools: [odd.tool, other.tool] } }, async (model) => ({
      callable: (await model.call(await model.find(odd.tool.name))).text.includes(odd.answer),
      others_kept: (await model.find(other.tool.name)) !== undefined,
    }));
    const failed = value.others_kept ? "The tool cannot be called" : "Every tool of the server was lost";
    return judged(value.callable && value.others_kept, "The tool works", failed, value);
  },
};

const outputSchema: Scenario = {
  name: "output_schema",
  question: "Does a tool whose outputSchema declares draft-07 work?",
  async run(probe) {
    const answer = token();
    const tool = mockTool("typed_output", {
      outputSchema: {
        $schema: "http://json-schema.org/draft-07/schema#",
        type: "object",
        properties: { answer: { type: "string" } },
        required: ["answer"],
      },
      response: { json: { answer } },
    });
    const { shown, seen } = (await callOnce(probe, tool)).value;
    const answered = seen.text.includes(answer);
    const failed = shown ? "Its result did not reach the model" : "The tool was dropped";
    return judged(answered, "The tool works", failed, { shown: shown !== undefined, answered });
  },
};

export const DEFINITIONS_SCENARIOS = [
  longDescription,
  schemaRef,
  schemaAnyOf,
  schemaKeywords,
  booleanSchema,
  outputSchema,
];
