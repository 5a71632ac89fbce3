import { schemaIssues } from "../../toolset/validate.ts";
import { callOnce, callsTo, mockTool } from "../canary.ts";
import { judged, type Scenario } from "../scenario.ts";

const branch = (name: string) => ({ type: "object", properties: { [name]: { type: "string" } }, required: [name] });
const inputSchema = { type: "object", anyOf: [branch("by_number"), branch("by_email")] };
const INPUTS = [{ by_number: "7" }, { by_email: "a@example.com" }];

const SUMMARIES = {
  kept: "Kept",
  flattened: "Flattened into one object",
  typescript: "Declared as a TypeScript type",
  unsatisfiable: "Rewritten so that no input fits",
  lost: "The model cannot see both alternatives",
  dropped: "The tool was dropped",
};

export const schemaAnyOf: Scenario = {
  name: "schema_any_of",
  question: "Can the model still satisfy a schema with anyOf at its top?",
  async run(probe) {
    const { value, events } = await callOnce(probe, mockTool("takes_either", { inputSchema }), { args: INPUTS[1] });
    const { shown } = value;
    const schema = shown?.schema;
    let form: keyof typeof SUMMARIES = schema ? (schema.anyOf ? "kept" : "flattened") : "typescript";
    if (!shown) form = "dropped";
    else if (!["by_number", "by_email"].every((name) => JSON.stringify(shown).includes(name))) form = "lost";
    else if (schema && INPUTS.some((input) => schemaIssues(schema, input).length > 0)) form = "unsatisfiable";
    const called = callsTo(events, "takes_either").length > 0;
    const usable = ["kept", "flattened", "typescript"].includes(form);
    const failed = usable ? "The client refused a valid call" : SUMMARIES[form];
    return judged(usable && called, SUMMARIES[form], failed, { form, called }, shown);
  },
};
