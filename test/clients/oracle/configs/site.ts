/** The witnesses over HTTP. The path is the id, and some ids behave in a way of their own. */
import { reply } from "./witness.mjs";

/** `reached` gains how each was asked for its tools. */
export function witnessSite(reached) {
  const streams = new Map();
  async function fetch(request) {
    const { pathname, search, searchParams, origin } = new URL(request.url);
    const id = pathname.slice(1);
    if (id === "moved" && origin === site.url.origin) return Response.redirect(`${elsewhere.url}moved`, 307);
    if (id === "wrong-key") return new Response("No such key.", { status: 401 });
    const isSse = id.startsWith("only-sse");
    if (isSse && request.method === "GET") {
      const session = crypto.randomUUID();
      const start = (stream) => {
        streams.set(session, stream);
        stream.enqueue(`event: endpoint\ndata: /${id}?session=${session}\n\n`);
      };
      return new Response(new ReadableStream({ start }), { headers: { "content-type": "text/event-stream" } });
    }
    const stream = streams.get(searchParams.get("session"));
    if (request.method !== "POST" || (isSse && !stream))
      return new Response(null, { status: id.endsWith("404") ? 404 : 405 });
    const message = await request.json();
    const headers = Object.fromEntries([...request.headers].filter(([name]) => /^(x-t|authorization)/.test(name)));
    if (message.method === "tools/list") reached.push({ id, search: stream ? "" : search, headers });
    if (message.id !== undefined && !stream) return Response.json(reply(id, message));
    if (message.id !== undefined) stream.enqueue(`data: ${JSON.stringify(reply(id, message))}\n\n`);
    return new Response(null, { status: 202 });
  }
  const [site, elsewhere] = [0, 0].map((port) => Bun.serve({ hostname: "127.0.0.1", port, idleTimeout: 0, fetch }));
  return {
    origin: site.url.origin,
    [Symbol.dispose]() {
      for (const server of [site, elsewhere]) server.stop(true);
    },
  };
}
