// A server that never parses or writes a value, so that it cannot change one. Its tool `echo` answers with the text
// that stood between the marks in the request; `give` answers with the reply body that the string `body` holds.
// It serves stdio, or with an argument (`json`, `events` or `sse`) HTTP, and then prints its address.
// MODERN=1 makes it speak only 2026-07-28.
import { createServer } from "node:http";
import { createInterface } from "node:readline";

const kind = process.argv[2];
const modern = process.env.MODERN === "1";
const complete = modern ? '"resultType":"complete","ttlMs":0,"cacheScope":"private",' : "";
const TOOLS = process.env.TOOLS ?? ["echo", "give"].map((name) => `{"name":"${name}","inputSchema":{"type":"object"}}`);
const SERVER = '"capabilities":{"tools":{},"prompts":null},"instructions":null';

function bodyFor({ method, params }, text) {
  if (method === "initialize" && !modern) {
    return `"result":{"protocolVersion":"2025-11-25",${SERVER},"serverInfo":{"name":"text","version":"1"}}`;
  }
  if (method === "server/discover" && modern)
    return `"result":{${complete}"supportedVersions":["2026-07-28"],${SERVER}}`;
  if (method === "tools/list") return `"result":{${complete}"tools":[${TOOLS}],"nextCursor":null}`;
  if (method !== "tools/call") return '"error":{"code":-32601,"message":"Method not found"}';
  if (params.name === "give") return params.arguments.body.replace('"result":{', `$&${complete}`);
  const marked = /\["<<",.*,">>"\]/s.exec(text)?.[0];
  return `"result":{${complete}"content":[{"type":"future","value":${marked}}],"structuredContent":{"value":${marked}}}`;
}

function answer(text) {
  const message = JSON.parse(text);
  const id = /"id":("[^"]*"|\d+)/.exec(text)?.[1];
  return message.id === undefined ? undefined : `{"jsonrpc":"2.0","id":${id},${bodyFor(message, text)}}`;
}

if (!kind) {
  for await (const line of createInterface({ input: process.stdin })) {
    const reply = answer(line);
    if (reply) console.log(reply);
  }
} else {
  const EVENTS = { "content-type": "text/event-stream" };
  let stream;
  const server = createServer(async (request, response) => {
    if (request.method === "GET" && kind === "sse") {
      stream = response.writeHead(200, EVENTS);
      return stream.write("event: endpoint\r\ndata: /messages\r\n\r\n");
    }
    if (request.method !== "POST" || (kind === "sse" && request.url !== "/messages"))
      return response.writeHead(405).end();
    const reply = answer(Buffer.concat(await request.toArray()).toString());
    if (reply && kind === "json") response.writeHead(200, { "content-type": "application/json" }).end(`${reply}\n`);
    else if (reply && kind === "events") response.writeHead(200, EVENTS).end(`data: ${reply}\n\n`);
    else {
      response.writeHead(202).end();
      if (reply) stream.write(`data: ${reply}\r\n\r\n`);
    }
  });
  server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
}
