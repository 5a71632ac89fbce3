import { describe, expect, test } from "bun:test";
import { framesOf, httpServer, rawHttp } from "../support/http.ts";
import { scratchFile } from "../support/scratch.ts";
import { eachLine, mailbox, parseOrKeep, rawServer, walk } from "../support/server.ts";

const TOOLS = [
  { name: "a", response: "A" },
  { name: "b", response: "B" },
  { name: "c", response: "C" },
];
const withFaults = (...faults) => ["--config", scratchFile("faults.json", { name: "svc", tools: TOOLS, faults })];
const isFault = ({ event }) => event === "fault";
const replyOfA = (id) =>
  expect.objectContaining({ id, result: expect.objectContaining({ content: [{ type: "text", text: "A" }] }) });

/** What goes on the wire in place of the reply to request 1, and how many results the log then holds. */
const TAMPERINGS = [
  [{ do: "drop" }, [], 0],
  [{ do: "duplicate" }, [replyOfA(1), replyOfA(1)], 1],
  [{ do: "wrong_id" }, [replyOfA(1_000_001)], 0],
  [{ do: "malformed" }, [expect.stringMatching(/^\{.*[^}]$/)], 0],
  [{ do: "malformed", text: "<html>" }, ["<html>"], 0],
  [{ do: "stray_stdout", text: "hello" }, ["hello", replyOfA(1)], 1],
  [{ do: "delay", ms: 20 }, [replyOfA(1)], 1],
];

describe.each([false, true])("modern: %p", (modern) => {
  test.each(TAMPERINGS)("%j over stdio", async (fault, expected, results) => {
    await using server = rawServer(withFaults({ ...fault, tool: "a" }), { modern });
    server.start("tools/call", { name: "a" });
    expect(await server.end()).toBe(0);
    expect(server.lines).toEqual(expected);
    expect(server.events("fault")).toMatchObject([{ do: fault.do, method: "tools/call", tool: "a", id: 1 }]);
    expect(server.events("tool_result").filter(({ outcome }) => outcome === "ok")).toHaveLength(results);
    expect(server.events("shutdown")[0]).not.toHaveProperty("abandoned");
  });

  test("the same faults reach the wire over HTTP", async () => {
    await using server = await httpServer(
      withFaults(...TAMPERINGS.map(([fault], at) => ({ ...fault, tool: "a", nth: at + 1 }))),
    );
    const client = await rawHttp(server.url, { modern }).initialize();
    for (const [, expected] of TAMPERINGS)
      expect(await framesOf(await client.post("tools/call", { name: "a" }, { id: 1 }))).toEqual(expected);
    expect(server.events("protocol_error")).toEqual([]);
  });
});

describe("over HTTP+SSE", () => {
  /** `post` gives the response to the POST, and `frames` has what the stream carried. */
  async function sseClient(server) {
    const frames = mailbox();
    const { body } = await fetch(`${server.origin}/sse`);
    const ended = eachLine(body, (line) => line.startsWith("data: ") && frames.put(parseOrKeep(line.slice(6)))).catch(
      () => {},
    );
    return { ...rawHttp(new URL(await frames.next(), server.origin)), frames, ended };
  }

  test.each(TAMPERINGS)("%j reaches the stream", async (fault, expected, results) => {
    await using server = await httpServer(withFaults({ ...fault, tool: "a" }, { do: "delay", tool: "b", ms: 100 }));
    const { post, frames } = await sseClient(server);
    for (const name of ["a", "b"]) expect((await post("tools/call", { name })).status).toBe(202);
    await frames.next(({ id }) => id === 2);
    expect(frames.all.slice(1, -1)).toEqual(expected);
    expect(server.events("tool_result").filter(({ tool }) => tool === "a")).toHaveLength(results);
  });

  test("a dropped reply is logged as cancelled once the client gives up, and a late one follows its cancellation", async () => {
    await using server = await httpServer(
      withFaults({ do: "drop", tool: "a" }, { do: "reply_after_cancel", tool: "b" }),
    );
    const { post, frames } = await sseClient(server);
    for (const name of ["a", "b", "c"]) await post("tools/call", { name });
    await frames.next(({ id }) => id === 3);
    for (const requestId of [1, 2]) await post("notifications/cancelled", { requestId }, { id: null });
    await frames.next(({ id }) => id === 2);
    expect(frames.all.slice(1).map(({ id }) => id)).toEqual([3, 2]);
    expect(server.events("tool_result").map(({ outcome }) => outcome)).toEqual(["ok", "cancelled", "cancelled"]);
  });

  test("a status answers the POST in place of the call, and an expiry ends the stream", async () => {
    await using server = await httpServer(
      withFaults({ do: "http_status", status: 503, tool: "a" }, { do: "expire_session", tool: "b" }),
    );
    const { post, frames, ended } = await sseClient(server);
    const statuses = [];
    for (const name of ["a", "b", "c"]) statuses.push((await post("tools/call", { name })).status);
    await ended;
    expect([statuses, frames.all.length]).toEqual([[503, 404, 404], 1]);
    expect(server.events("tool_result").map(({ outcome }) => outcome)).toEqual(["error", "error"]);
  });
});

test("hang leaves only the nth call of that tool unanswered, under its gateway name too", async () => {
  await using server = rawServer([...withFaults({ do: "hang", tool: "a", nth: 2 }), "--mode", "gateway"]);
  await server.call("svc___a");
  await server.call("svc___b");
  const hung = server.start("tools/call", { name: "svc___a" });
  await server.call("svc___a");
  expect(server.lines.map(({ id }) => id)).toEqual([1, 2, 4]);
  expect(server.events("fault")).toMatchObject([{ do: "hang", id: hung }]);
});

test("a probability draws the same calls for the same seed", async () => {
  async function drawn(seed) {
    await using server = rawServer(withFaults({ do: "delay", ms: 0, probability: 0.5, seed }));
    for (let n = 0; n < 40; n++) await server.call("a");
    return server.events("fault").map(({ id }) => id);
  }
  const [first, again, other] = await Promise.all([7, 7, 8].map(drawn));
  expect(first).toEqual(again);
  expect(first).not.toEqual(other);
  expect(first.length).toBeWithin(10, 31);
});

test("exit ends the process with its code, unanswered, and the log says why", async () => {
  await using server = rawServer(withFaults({ do: "exit", tool: "a", code: 7 }));
  await server.call("b");
  server.start("tools/call", { name: "a" });
  expect([await server.exited, server.lines.length]).toEqual([7, 1]);
  expect(server.events().slice(-2)).toMatchObject([{ event: "call_tool" }, { event: "fault", do: "exit" }]);
});

test("a flood puts its bytes on stderr before the reply", async () => {
  await using server = rawServer(withFaults({ do: "stderr_flood", tool: "a", bytes: 256_000 }));
  await server.call("a");
  await server.end();
  await server.event(({ event }) => event === "shutdown");
  expect(server.stderr.filter((line) => typeof line === "string").join("\n")).toHaveLength(255_999);
});

test("a slow start holds back the first reply", async () => {
  await using server = rawServer(withFaults({ do: "slow_start", ms: 300 }));
  await server.initialize();
  const [fault, initialize] = [server.events("fault")[0], server.events("initialize")[0]];
  expect(Date.parse(initialize.ts) - Date.parse(fault.ts)).toBeGreaterThanOrEqual(295);
});

test.each([undefined, ""])("a looping cursor (%p) repeats page one a bounded number of times", async (cursor) => {
  await using server = rawServer([...withFaults({ do: "cursor_loop", times: 3, cursor }), "--page-size", "2"]);
  const pages = await walk(server);
  expect(pages.map(({ tools }) => tools.map(({ name }) => name).join(""))).toEqual(["ab", "ab", "ab", "ab", "c"]);
  expect(new Set(pages.slice(0, 3).map(({ nextCursor }) => nextCursor)).size).toBe(1);
  expect(server.events("list_tools").at(-1)).toMatchObject({ delivered_count: 3, complete: true });
});

test("a reply comes after its cancellation when that is ordered, and a delayed one does not", async () => {
  await using server = rawServer(
    withFaults({ do: "reply_after_cancel", tool: "a" }, { do: "delay", tool: "b", ms: 600_000 }),
  );
  for (const name of ["a", "b"]) {
    const requestId = server.start("tools/call", { name });
    await server.event(isFault);
    await server.call("c");
    expect(server.lines.map(({ id }) => id)).not.toContain(requestId);
    server.send({ method: "notifications/cancelled", params: { requestId } });
  }
  await server.end();
  expect(server.lines.map(({ id }) => id)).toEqual([2, 1, 4]);
});

describe("HTTP faults", () => {
  test.each([false, true])("a status, Retry-After, a cut stream and a wrong type (modern: %p)", async (modern) => {
    const faults = [
      { do: "http_status", status: 503, text: "down" },
      { do: "http_status", status: 429, retryAfter: 9 },
      { do: "cut_stream" },
      { do: "wrong_content_type" },
    ];
    await using server = await httpServer(
      withFaults(...faults.map((fault, at) => ({ ...fault, tool: "a", nth: at + 1 }))),
    );
    const client = await rawHttp(server.url, { modern }).initialize();
    const post = () => client.post("tools/call", { name: "a" });
    const down = await post();
    expect([down.status, await down.text()]).toEqual([503, "down"]);
    const busy = await post();
    expect([busy.status, busy.headers.get("retry-after")]).toEqual([429, "9"]);
    expect(await (await post()).text()).toEndWith('"resu');
    expect((await post()).headers.get("content-type")).toBe("text/html");
    expect((await client.call("a")).result.content[0].text).toBe("A");
    expect(server.events("fault").map((event) => event.do)).toEqual(faults.map((fault) => fault.do));
    expect(server.events("tool_result").map(({ outcome }) => outcome)).toEqual(["error", "error", "error", "ok", "ok"]);
  });

  test("a status on each client's first request lets the retry of initialize through", async () => {
    await using server = await httpServer(withFaults({ do: "http_status", nth: 1 }));
    const statusOfInitialize = async () => (await rawHttp(server.url).post("initialize", {})).status;
    expect([await statusOfInitialize(), await statusOfInitialize(), await server.sessions()]).toEqual([500, 200, 1]);
  });

  test("an expired session stays gone, and the client that starts again is not expired again", async () => {
    await using server = await httpServer(withFaults({ do: "expire_session", tool: "a", nth: 1 }));
    const client = await rawHttp(server.url).initialize();
    expect((await client.post("tools/call", { name: "a" })).status).toBe(404);
    expect((await client.post("ping")).status).toBe(404);
    expect((await (await rawHttp(server.url).initialize()).call("a")).result.content[0].text).toBe("A");
  });
});
