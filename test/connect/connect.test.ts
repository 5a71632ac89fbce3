import { describe, expect, test } from "bun:test";
import { connect } from "../../src/connect/connect.ts";
import { listAll } from "../../src/connect/pages.ts";
import { isAlive } from "../../src/system/process/process-tree.ts";
import { givenNames, WINDOWS } from "../support/platform.ts";
import { httpServer, modernServer, rawServer } from "../support/real-servers.ts";
import { unusedPort } from "../support/unused-port.ts";

const call = async (server, name, args = {}, options = {}) =>
  JSON.parse((await server.request("tools/call", { name, arguments: args }, options)).content[0].text);

async function withServer(entry, options, use) {
  const server = await connect(entry, options);
  try {
    await use(server);
  } finally {
    await server.close();
  }
}

describe.each(["v1", "v2"])("the %s client over stdio", (sdk) => {
  const odd = [{ name: "a", title: null, "x-own": 1, inputSchema: { type: "object" }, annotations: { title: null } }];

  test("reports the server and walks every page", () =>
    withServer(rawServer(), { sdk }, async (server) => {
      expect(server).toMatchObject({ protocol: "2025-11-25", server: { name: "raw", version: "1.2.3" } });
      const { items, pages } = await listAll(server, "tools");
      expect([items.length, pages]).toEqual([12, 3]);
    }));

  test("gives definitions as they crossed the wire", () =>
    withServer(rawServer("", { TOOLS: JSON.stringify(odd) }), { sdk }, async (server) => {
      expect(JSON.stringify((await listAll(server, "tools")).items)).toBe(JSON.stringify(odd));
    }));

  test("when strict, refuses what the SDK refuses", () =>
    withServer(rawServer("", { TOOLS: JSON.stringify(odd) }), { sdk, strict: true }, async (server) => {
      await expect(listAll(server, "tools")).rejects.toThrow(/SDK refuses its result \(tools\.0\./);
    }));

  test("throws the server's own error with its code, message and data", () =>
    withServer(rawServer(), { sdk }, async (server) => {
      const error = await call(server, "fail").catch((error) => error);
      expect(error).toMatchObject({ name: "RpcError", code: -32050, message: "Quota used up", data: { retry: 7 } });
    }));

  test("keeps the errors that the SDK would rewrite, and fails at once on a malformed reply", () =>
    withServer(rawServer(), { sdk }, async (server) => {
      for (const code of [-32002, -32042, -32022, -32001, -32000]) {
        const given = { code, message: "m", data: { uri: "u", elicitations: [], supported: ["s"], requested: "r" } };
        const { message, data, ...error } = await call(server, "fail", given).catch((error) => error);
        expect({ code: error.code, message, data }).toEqual(given);
      }
      await expect(call(server, "give", { result: "text" })).rejects.toThrow('no object as its "result"');
      await expect(call(server, "fail", { code: "x" })).rejects.toThrow('lacks a whole number as "code"');
    }));

  test("passes progress up and cancellation down", () =>
    withServer(rawServer(), { sdk }, async (server) => {
      const stop = new AbortController();
      const onProgress = (progress) => stop.abort(progress);
      expect(await call(server, "hang", {}, { signal: stop.signal, onProgress }).catch((reason) => reason)).toEqual({
        progress: 1,
        total: 2,
      });
      expect(await call(server, "cancelled")).toHaveLength(1);
    }));

  test("says how a server ended, with its stderr", () =>
    withServer(rawServer(), { sdk }, async (server) => {
      await expect(call(server, "die")).rejects.toThrow(
        "The server exited with code 3 during tools/call. Its stderr ends:\n  out of cheese",
      );
      expect(await server.ended).toBe("exited with code 3");
    }));

  test("explains a server that cannot start, crashes or keeps silent", async () => {
    await expect(connect({ command: "/no/such" }, { sdk })).rejects.toThrow(
      "Cannot start /no/such: it does not exist.",
    );
    const crash = { command: process.execPath, args: ["-e", "console.error('no key'); process.exit(7)"] };
    await expect(connect(crash, { sdk })).rejects.toThrow(/exited with code 7 during the handshake.*\n.*no key/);
    await expect(connect(rawServer("silent"), { sdk, timeoutMs: 200 })).rejects.toThrow(
      "did not answer the handshake within 0.2 s",
    );
  });
});

test("a child gets a minimal environment and its own", () =>
  withServer(
    rawServer("", { OWN: "1" }),
    { sdk: "v2", env: { HOME: "/h", KEY: "k", MCP_MODE: "x" } },
    async (server) => {
      const seen = await call(server, "env");
      // Windows adds variables of its own to every process, and has no use for HOME.
      if (WINDOWS) expect([seen.OWN, seen.KEY, seen.MCP_MODE]).toEqual(["1", undefined, undefined]);
      else expect(givenNames(seen).map((name) => `${name}=${seen[name]}`)).toEqual(["HOME=/h", "OWN=1"]);
    },
  ));

test("a server that exits on the era probe is started again with the handshake", () =>
  withServer(rawServer("fragile"), { sdk: "v2" }, async (server) => expect(server.protocol).toBe("2025-11-25")));

test("stray output is reported, and an oversized reply fails only its request", () => {
  const stray = [];
  return withServer(rawServer("banner"), { sdk: "v2", onStrayLine: (line) => stray.push(line) }, async (server) => {
    await expect(call(server, "huge")).rejects.toThrow("over the limit of 16 MiB");
    expect(await call(server, "echo", { a: 1 })).toEqual({ a: 1 });
    expect(stray).toEqual(["Server listening!"]);
  });
});

test.each([
  ["loop", 'loops: the cursor "from 0" came twice'],
  ["endless", "1,000 pages in a row with nothing new"],
])("a listing that never ends is refused: %s", (quirk, message) =>
  withServer(rawServer(quirk), { sdk: "v2" }, (server) => expect(listAll(server, "tools")).rejects.toThrow(message)),
);

test("closing ends a child that ignores SIGTERM, and what it started", async () => {
  const server = await connect(rawServer("stubborn"), { sdk: "v2" });
  const pids = [server.pid, await call(server, "fork")];
  expect(pids.map(isAlive)).toEqual([true, true]);
  await server.close();
  expect(pids.map(isAlive)).toEqual([false, false]);
});

test.each(["modern", "handshake"])("a server of 2026-07-28 alone is reached when %s is tried first", (prefer) =>
  withServer(modernServer(), { sdk: "v2", prefer }, async (server) => {
    expect(server).toMatchObject({ protocol: "2026-07-28", server: { name: "sdk" } });
    expect(await call(server, "echo", { a: 1 })).toEqual({ a: 1 });
  }),
);

test("the v1 client says why a server of 2026-07-28 alone refuses it", () =>
  expect(connect(modernServer(), { sdk: "v1" })).rejects.toThrow("refused the handshake with error -32022"));

describe.each([
  ["handshake", "v1", "modern", "2025-11-25"],
  ["handshake", "v2", "modern", "2025-11-25"],
  ["modern", "v2", "modern", "2026-07-28"],
  ["modern", "v2", "handshake", "2026-07-28"],
  ["sse", "v1", "modern", "2025-11-25"],
  ["sse", "v2", "modern", "2025-11-25"],
])("over HTTP, a %s server with the %s client that prefers %s", (kind, sdk, prefer, protocol) => {
  test("is found from its address alone, and gets the headers", async () => {
    await using http = httpServer(kind, { token: "t0ken" });
    await withServer({ url: http.url, headers: { Authorization: "Bearer t0ken" } }, { sdk, prefer }, async (server) => {
      expect(server.protocol).toBe(protocol);
      expect((await listAll(server, "tools")).items).toHaveLength(4);
      expect(await call(server, "headers")).toMatchObject({ authorization: "Bearer t0ken" });
    });
    if (kind === "handshake") expect(http.sessions.size).toBe(0);
  });

  test("hears of a cancellation", async () => {
    await using http = httpServer(kind);
    const cancelled = new Promise((onCancel) => Object.assign(http.state, { onCancel }));
    await withServer({ url: http.url }, { sdk, prefer }, async (server) => {
      const stop = new AbortController();
      const options = { signal: stop.signal, onProgress: () => stop.abort(new Error("enough")) };
      await expect(call(server, "hang", {}, options)).rejects.toThrow("enough");
      await cancelled;
    });
  });

  test("fails a call at once when it goes away", async () => {
    await using http = httpServer(kind);
    await withServer({ url: http.url }, { sdk, prefer }, async (server) => {
      const error = await call(server, "hang", {}, { onProgress: http.stop }).catch((error) => error);
      expect(error.message).toMatch(/closed (the|its event) stream/);
    });
  });

  test("gives the status when it refuses, and the cause when it is not there", async () => {
    await using http = httpServer(kind, { token: "t0ken", port: unusedPort() });
    await expect(connect({ url: http.url }, { sdk, prefer })).rejects.toThrow("with HTTP 401");
    await http.stop();
    const error = await connect({ url: http.url }, { sdk, prefer }).catch((error) => error);
    expect(error).toMatchObject({ kind: "unreachable", message: expect.stringMatching(/cannot be reached.*refused/i) });
  });
});

test("credentials in an address become a Basic header", async () => {
  await using http = httpServer("handshake");
  await withServer({ url: http.url.replace("//", "//me:p%40ss@") }, { sdk: "v2" }, async (server) => {
    expect((await call(server, "headers")).authorization).toBe(`Basic ${btoa("me:p@ss")}`);
  });
});

test("a bad address or header is named, without its secret", async () => {
  await expect(connect({ url: "localhost:1/mcp?key=k" }, { sdk: "v2" })).rejects.toThrow(
    '"localhost:1/mcp" is not an http:// or https:// address.',
  );
  await using http = httpServer("handshake");
  await expect(connect({ url: http.url, headers: { "X-Key": "a\nb" } }, { sdk: "v2" })).rejects.toThrow(
    'The header "X-Key" has a character that HTTP does not allow.',
  );
});

test("an error that comes with an HTTP status is still the server's own", async () => {
  await using http = httpServer("modern");
  await withServer({ url: http.url }, { sdk: "v2" }, async (server) => {
    expect(await server.request("prompts/list").catch((error) => error)).toMatchObject({
      name: "RpcError",
      code: -32601,
    });
  });
});
