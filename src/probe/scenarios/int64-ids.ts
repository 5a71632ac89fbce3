/** What becomes of a whole number that a 64-bit float cannot hold, as the ids of many services are. */

import { readNumber, stringifyJson } from "../../system/exact-number.ts";
import { isObject } from "../../system/json.ts";
import { callsTo, mockTool } from "../harness/canary.ts";
import { judged, type Scenario } from "../scenario.ts";

const SENT = "1234567890123456789";
const RETURNED = "8765432109876543211";

type Fate = "exact" | "rounded" | "quoted" | "changed" | "lost";

const WORDS: Record<Fate, string> = {
  exact: "exact",
  rounded: "rounded",
  quoted: "turned into a string",
  changed: "changed",
  lost: "lost",
};

export const int64Ids: Scenario = {
  name: "int64_ids",
  question: "Does a whole number of 19 digits keep them all, in an argument and in a result?",
  isLater: true,
  async run(probe) {
    const inputSchema = { type: "object", properties: { id: { type: "integer" } }, required: ["id"] };
    const takes = mockTool("takes_id", { inputSchema, validate: false, response: "Noted." });
    const gives = mockTool("gives_id", { response: { json: { id: readNumber(RETURNED) } } });
    const {
      value: seen,
      events,
      first,
    } = await probe.run({ config: { tools: [gives, takes] } }, async (model) => {
      const { text } = await model.call(await model.find(gives.name));
      await model.call(await model.find(takes.name), { id: readNumber(SENT) });
      return text;
    });
    const args = callsTo(events, takes.name)[0]?.arguments;
    const arrived = isObject(args) ? args.id : undefined;
    const measured = { argument: fateOfArgument(arrived), result: fateOfResult(seen) };
    const twin = measured.result === "rounded" && seen.includes(RETURNED) ? " in one copy, and exact in another" : "";
    return judged(
      measured.argument === "exact" && measured.result === "exact",
      "Exact both ways",
      `${first.finder === "code" ? "In code mode, the" : "The"} argument is ${WORDS[measured.argument]}; the result is ${WORDS[measured.result]}${twin}`,
      measured,
      { sent: SENT, arrived: stringifyJson(arrived ?? null), returned: RETURNED, seen },
    );
  },
};

function fateOfArgument(arrived: unknown): Fate {
  if (arrived === undefined) return "lost";
  if (arrived === SENT) return "quoted";
  const written = stringifyJson(arrived);
  if (written === SENT) return "exact";
  return Number(written) === Number(SENT) ? "rounded" : "changed";
}

/** The result has the id twice, as text and as data. One rounded copy is enough to mislead the model. */
function fateOfResult(text: string): Fate {
  const numbers = text.match(/\d+(\.\d+)?(e\+?\d+)?/gi) ?? [];
  const copies = numbers.filter((number) => Number(number) === Number(RETURNED));
  if (copies.length === 0) return "lost";
  return copies.every((copy) => copy === RETURNED) ? "exact" : "rounded";
}
