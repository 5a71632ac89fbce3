import { expect, test } from "bun:test";
import { join } from "node:path";
import { runChild } from "../../src/system/process/child-process.ts";
import { cleanEnv, ROOT } from "../support/binary.ts";
import { dataOf, front } from "../support/front.ts";
import { httpServer } from "../support/real-servers.ts";
import { scratch } from "../support/scratch.ts";
import { unusedPort } from "../support/unused-port.ts";

/** A proxy on loopback that passes requests for one server on, and counts them. */
function proxyTo(real) {
  const seen = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch(request) {
      seen.push(request.url);
      return fetch(real.url, { method: request.method, headers: request.headers, body: request.body, proxy: false });
    },
  });
  return { url: server.url.origin, seen, [Symbol.asyncDispose]: () => server.stop(true) };
}

test.each([
  ["", true],
  ["127.0.0.1", false],
])("a remote server is reached by the proxy that the environment names (NO_PROXY=%s)", async (NO_PROXY, isProxied) => {
  await using real = httpServer("modern");
  await using proxy = proxyTo(real);
  const env = { HTTP_PROXY: proxy.url, NO_PROXY };
  await using server = await front({ one: { url: real.url } }, [], { env });
  expect(dataOf(await server.call("one___echo", { a: 1 }))).toEqual({ a: 1 });
  expect(proxy.seen.splice(0).length > 0).toBe(isProxied);

  const outdir = scratch({ "package.json": '{"type":"module"}' });
  await Bun.build({ entrypoints: [join(ROOT, "src/connect/proxied-fetch.ts")], target: "node", outdir });
  const script = `import("./proxied-fetch.js").then((m) => m.proxiedFetch(new URL("${real.url}?node"), {})).then((r) => console.log(r.status))`;
  const launch = { command: Bun.which("node"), args: ["-e", script], cwd: outdir, env: cleanEnv(env) };
  expect((await runChild(launch, { timeoutMs: 60_000 })).stdout).toBe("405\n");
  expect(proxy.seen.includes(`${real.url}?node`)).toBe(isProxied);
});

test("a proxy that is down is named as the likely cause", async () => {
  await using real = httpServer("modern");
  const env = { http_proxy: `http://127.0.0.1:${unusedPort()}` };
  await using server = await front({ one: { url: real.url } }, [], { env });
  expect((await server.state("one", "failed")).reason).toContain("http_proxy is set, so the fault may be the proxy's");
});
