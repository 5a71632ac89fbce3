/**
 * A stdio server with no code of the product or of an SDK. It sends the pages of a file as they are.
 *
 *   node plain-server.mjs SERVER.json [NOTES]
 *
 * SERVER.json has `pages`, each a result of `tools/list`, and may have `instructions`. NOTES gains a line per request.
 */
import { appendFileSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [file, notes] = process.argv.slice(2);
const { pages, instructions } = JSON.parse(readFileSync(file, "utf8"));
const REVISIONS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

const answers = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion: REVISIONS.includes(protocolVersion) ? protocolVersion : REVISIONS[0],
    capabilities: { tools: {} },
    serverInfo: { name: "plain", version: "1.0.0" },
    instructions,
  }),
  ping: () => ({}),
  "tools/list": ({ cursor }) => pages[cursor ? pages.findIndex((page) => page.nextCursor === cursor) + 1 : 0],
  "tools/call": ({ name }) => ({ content: [{ type: "text", text: `reached ${name}` }] }),
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params = {} } = JSON.parse(line);
  if (id === undefined || !method) return;
  if (notes) appendFileSync(notes, `${JSON.stringify({ method, params })}\n`);
  const result = answers[method]?.(params);
  const reply = result ? { result } : { error: { code: -32601, message: "Method not found" } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...reply })}\n`);
});
