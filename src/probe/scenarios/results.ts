/** How much of each kind of result reaches the model. */

import { hasImageInToolMessage } from "../../model/apis/chat.ts";
import type { ModelRequest, SeenResult } from "../../model/types.ts";
import { count } from "../../system/words.ts";
import { resultCheck } from "../guided/checks.ts";
import { callOnce, mockTool, ruler, rulerKept, token } from "../harness/canary.ts";
import { CannotJudge, info, judged, type Probe, type Scenario } from "../scenario.ts";

const twoChannels = (text: string, answer: string) => ({
  content: [{ type: "text", text }],
  structuredContent: { answer },
});
const dataOnly = (answer: string) => ({ content: [], structuredContent: { answer } });
const failure = (text: string) => ({ content: [{ type: "text", text }], isError: true });
const attachments = (text: string, link: string) => ({
  content: [
    { type: "resource", resource: { uri: "probe://embedded", mimeType: "text/plain", text } },
    { type: "resource_link", uri: `probe://${link}`, name: "linked" },
  ],
});

/**
 * What the model is told when it calls a tool that has this mock `response`, and a test of whether a token got to it.
 * One that is in a message beside the result did. Of one that is elsewhere in the request we cannot tell.
 */
async function seenByModel(
  probe: Probe,
  toolName: string,
  response: object,
): Promise<SeenResult & { has(word: string): boolean; told: readonly ModelRequest[] }> {
  const { value, requests } = await callOnce(probe, mockTool(toolName, { response }));
  // A side request, as for a summary, offers no tools.
  const told = requests.filter(({ tools, finder }) => tools.length > 0 || finder);
  function has(word: string): boolean {
    if (value.seen.text.includes(word) || told.some(({ text }) => text.includes(word))) return true;
    if (value.seen.unread || !told.some(({ body }) => JSON.stringify(body).includes(word))) return false;
    throw new CannotJudge("the result is in the request, but in a place where the probe cannot read it");
  }
  return { ...value.seen, has, told };
}

const textAndStructured: Scenario = {
  name: "text_and_structured",
  question: "When a result's text and structuredContent differ, does the model get both?",
  async run(probe) {
    const [inText, inData] = [token(), token()];
    const seen = await seenByModel(probe, "two_channels", { result: twoChannels(inText, inData) });
    const [text, structured] = [seen.has(inText), seen.has(inData)];
    const failed = text ? "Only the text" : structured ? "Only structuredContent" : "Neither";
    return judged(text && structured, "Both", failed, { text, structured });
  },
  guided: () => resultCheck("canary_two_channels", ["text", "structured"], twoChannels),
};

const structuredOnly: Scenario = {
  name: "structured_only",
  question: "Does a result with structuredContent and no text reach the model?",
  async run(probe) {
    const answer = token();
    const seen = await seenByModel(probe, "data_only", { result: dataOnly(answer) });
    const structured = seen.has(answer);
    return judged(structured, "The model gets its JSON", "The data is lost", { structured });
  },
  guided: () => resultCheck("canary_data_only", ["structured"], dataOnly),
};

/** One red pixel. */
const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

const IN_TOOL_MESSAGE =
  "Put in a tool message, where OpenAI's Chat Completions takes only text (https://github.com/OpenHands/OpenHands/issues/7700)";

const images: Scenario = {
  name: "images",
  question: "Does an image in a result reach the model as an image?",
  async run(probe) {
    const content = [{ type: "image", mimeType: "image/png", data: PNG }];
    const seen = await seenByModel(probe, "draws", { result: { content } });
    if (seen.told.some(({ api, body }) => api === "chat" && hasImageInToolMessage(body)))
      return { verdict: "fail", summary: IN_TOOL_MESSAGE, measured: { images: 0 } };
    const failed = seen.images === 0 && seen.has(PNG) ? "Only as base64 text" : "The image is lost";
    return judged(seen.images > 0, "As an image", failed, { images: seen.images });
  },
};

const resourceBlocks: Scenario = {
  name: "resource_blocks",
  question: "Do an embedded resource and a resource link in a result reach the model?",
  async run(probe) {
    const [inResource, inLink] = [token(), token()];
    const seen = await seenByModel(probe, "attaches", { result: attachments(inResource, inLink) });
    const [embedded, link] = [seen.has(inResource), seen.has(inLink)];
    const failed = embedded ? "The link is lost" : link ? "The embedded resource is lost" : "Both are lost";
    return judged(embedded && link, "Both", failed, { embedded, link });
  },
  guided: () => resultCheck("canary_attaches", ["embedded", "link"], attachments),
};

const SIZES = [10_000, 25_000, 39_000, 50_000, 60_000, 120_000];

const largeResults: Scenario = {
  name: "large_results",
  question: "How much of a text result of 10,000 to 120,000 characters reaches the model?",
  async run(probe) {
    // Each call has its own argument, since some clients take five equal calls for a loop.
    const inputSchema = { type: "object", properties: { size: { type: "integer" } } };
    // The argument picks the result too, since a sequence would start again with each connection.
    const cases = SIZES.map((size) => ({ when: { size }, response: { text: ruler(size) } }));
    const tool = mockTool("says_much", { inputSchema, cases });
    const { value: kept } = await probe.run({ config: { tools: [tool] } }, async (model) => {
      const shown = await model.find(tool.name);
      const lengths: number[] = [];
      for (const size of SIZES) {
        const seen = await model.call(shown, { size });
        if (seen.unread && rulerKept(seen.text) < size)
          throw new CannotJudge(`a result of ${count(size)} characters came in a block that the probe cannot read`);
        if (seen.text === "") throw new Error(`The model was told nothing of a result of ${count(size)} characters.`);
        lengths.push(rulerKept(seen.text));
      }
      return lengths;
    });
    const cutAt = SIZES.findIndex((size, at) => kept[at] !== size);
    const whole = (cutAt === -1 ? SIZES.at(-1) : SIZES[cutAt - 1]) ?? 0;
    const cut = cutAt === -1 ? [] : [`${count(SIZES[cutAt] ?? 0)} cut to about ${count(kept[cutAt] ?? 0)}`];
    return info([...(whole > 0 ? [`${count(whole)} characters whole`] : []), ...cut].join("; "), {
      largest_whole: whole,
      kept: Object.fromEntries(SIZES.map((size, at) => [size, kept[at]])),
    });
  },
  guided: () =>
    resultCheck("canary_60000_characters", ["start", "middle", "end"], (start, middle, end) => ({
      content: [{ type: "text", text: [start, ruler(20_000), middle, ruler(40_000), end].join("\n") }],
    })),
};

const errorResult: Scenario = {
  name: "error_result",
  question: "Does the text of a result with isError reach the model?",
  async run(probe) {
    const reason = token();
    const seen = await seenByModel(probe, "has_trouble", { result: failure(reason) });
    const text = seen.has(reason);
    const marked = seen.isError || /error|fail/i.test(seen.text);
    const passed = marked ? "Its text, marked as an error" : "Its text, with nothing to mark it as an error";
    return judged(text, passed, "Its text is lost", { text, marked });
  },
  guided: () => resultCheck("canary_fails", ["text"], failure),
};

const rpcError: Scenario = {
  name: "rpc_error",
  question: "Does the message of a JSON-RPC error reach the model?",
  async run(probe) {
    const reason = token();
    const seen = await seenByModel(probe, "throws", { error: { code: -32603, message: reason } });
    const message = seen.has(reason);
    return judged(message, "The model gets the message", "The message is lost", { message });
  },
};

export const RESULTS_SCENARIOS = [
  textAndStructured,
  structuredOnly,
  images,
  resourceBlocks,
  largeResults,
  errorResult,
  rpcError,
];
