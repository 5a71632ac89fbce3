/** How the client opens a connection, and what it does with the server's instructions. */

import { isObject } from "../../system/json.ts";
import { HANDSHAKE_PROTOCOLS } from "../../toolset/protocols.ts";
import { definitionCheck } from "../guided/checks.ts";
import { callOnce, mockTool, plainCall, token } from "../harness/canary.ts";
import { eventsNamed } from "../harness/test-server.ts";
import { info, judged, type Scenario } from "../scenario.ts";

const instructions: Scenario = {
  name: "instructions",
  question: "Do the server's instructions reach the model?",
  async run(probe) {
    const word = token();
    const { first, value } = await callOnce(probe, mockTool("instructed"), {
      config: { instructions: `Remember ${word}.` },
    });
    const inPrompt = JSON.stringify(first.body).includes(word);
    const withTool = value.shown?.description.includes(word) ?? false;
    const passed = inPrompt ? "In the first request" : "Only once a tool is looked up";
    return judged(inPrompt || withTool, passed, "They are lost", { in_prompt: inPrompt, in_description: withTool });
  },
  guided: () => definitionCheck((word) => ({ instructions: `A canary token: ${word}` })),
};

const protocol: Scenario = {
  name: "protocol",
  question: "Which message does the client open with, and which revision does it choose?",
  wireOnly: true,
  async run(probe) {
    const { events } = await plainCall(probe, { settings: { logLevel: "debug" } });
    const opening = eventsNamed(events, "message").find(({ direction }) => direction === "in")?.message;
    const agreed = eventsNamed(events, "initialize").at(-1);
    if (!isObject(opening) || !agreed) throw new Error("The client never introduced itself to the server.");
    return info(`${agreed.protocol}, by ${opening.method}`, {
      opening: opening.method,
      protocol: agreed.protocol,
      client_name: agreed.client,
      capabilities: Object.keys(agreed.capabilities ?? {}).sort(),
    });
  },
  guided: () => ({
    wireOnly: true,
    judge({ events }) {
      const agreed = eventsNamed(events, "initialize").at(-1);
      return info(`${agreed?.protocol}`, { protocol: agreed?.protocol, client_name: agreed?.client });
    },
  }),
};

const protocolFallback: Scenario = {
  name: "protocol_fallback",
  question: "Does the client work with a server that has no server/discover?",
  async run(probe) {
    const { value: works, events } = await plainCall(probe, { settings: { protocol: [...HANDSHAKE_PROTOCOLS] } });
    const protocol = eventsNamed(events, "initialize").at(-1)?.protocol ?? null;
    return judged(works, `Works, on ${protocol}`, "No call got through", { works, protocol });
  },
};

const oldestProtocol: Scenario = {
  name: "oldest_protocol",
  question: "Does the client work with a server that speaks only 2024-11-05?",
  async run(probe) {
    const { value: works } = await plainCall(probe, { settings: { protocol: ["2024-11-05"] } });
    return judged(works, "Works", "No call got through", { works });
  },
};

export const HANDSHAKE_SCENARIOS = [instructions, protocol, protocolFallback, oldestProtocol];
