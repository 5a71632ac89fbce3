/** A stdio server with no SDK that lists the pages in its argument as they are, without end, or as broken JSON. */
import { createInterface } from "node:readline";

const { pages = [], endless, garbled, withRoots = [] } = JSON.parse(process.argv[2]);
const serverInfo = { name: "@scope/verbatim", version: "1" };

function resultOf({ method, params }) {
  if (method === "initialize" && params.capabilities.roots) pages[0]?.tools.push(...withRoots);
  if (method === "initialize") return { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo };
  if (method !== "tools/list") return {};
  const next = String(Number(params?.cursor ?? 0) + 1);
  if (endless) return { tools: [{ name: `t${next}`, inputSchema: { type: "object" } }], nextCursor: next };
  return pages[params?.cursor ? pages.findIndex(({ nextCursor }) => nextCursor === params.cursor) + 1 : 0];
}

createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  const reply = JSON.stringify({ jsonrpc: "2.0", id: request.id, result: resultOf(request) ?? { tools: [] } });
  if ("id" in request) console.log(garbled && request.method === "tools/list" ? reply.slice(0, -3) : reply);
});
