import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { addressFor } from "../../src/eval/proxy/provider.ts";
import { rig } from "../support/binary.ts";
import { referenceServer } from "../support/real-servers.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { evalJson, outcomes, SOLVED, startProvider, TRACK, task, taskFile } from "./support.ts";

const KEY = "pk-7Hq2Lm9Xw4Rt8Vb3Nc6Zd1";
const WITH_KEY = { env: { MY_KEY: KEY } };
const refuse = (status, message, headers) => Response.json({ error: { message } }, { status, headers });
const tasks = (count) => taskFile(Array.from({ length: count }, (_, at) => task(`t${at}`)));

test.each([
  ["http://h", "chat", "http://h/v1/chat/completions"],
  ["http://h/v1/", "responses", "http://h/v1/responses"],
  ["http://h/api/v1/chat/completions", "anthropic", "http://h/api/v1/messages?beta=true"],
  ["http://h/anthropic", "anthropic", "http://h/anthropic/v1/messages?beta=true"],
  ["http://h/v1beta/openai?api-version=1", "chat", "http://h/v1beta/openai/chat/completions?api-version=1"],
  ["http://h/v1beta", "gemini", "http://h/v1beta/models/m:generateContent?alt=sse"],
])("%s serves %s at %s", (base, name, expected) => {
  const asked = { anthropic: "/v1/messages?beta=true", gemini: "/v1beta/models/m:generateContent?alt=sse&key=made-up" };
  expect(addressFor(new URL(base), { api: { name }, url: new URL(`http://proxy${asked[name] ?? "/"}`) }).href).toBe(
    expected,
  );
});

describe("a provider that fails", () => {
  test("is asked again after 429 and 5xx, no sooner than it says", async () => {
    const faults = [refuse(429, "Slow down.", { "retry-after": "1" }), refuse(503, "Loading.", { "retry-after": "0" })];
    await using provider = await startProvider(undefined, (_, nth) => faults[nth - 1]);
    const done = await evalJson([tasks(1), ...provider.flags]);
    expect(done.results).toMatchObject([{ runs: 1, passed: 1, requests: 2, broken: 0 }]);
    expect(provider.seen[1].at - provider.seen[0].at).toBeGreaterThan(990);
  });

  test.each([
    [
      "500 for good",
      () => refuse(500, "It fell over.", { "retry-after": "0" }),
      "answered 500, also after 4 retries: It fell over.",
    ],
    ["400", () => refuse(400, "The context is full."), "answered 400: The context is full."],
    ["an error under 200", () => refuse(200, "Upstream failed."), "gave no whole reply: Upstream failed."],
    ["a web page", () => new Response("<html>Sign in</html>"), "gave no whole reply"],
  ])("with %s breaks that run, which is in no rate", async (_, fault, reason) => {
    await using provider = await startProvider(undefined, ({ text }) =>
      text.includes("<t0>") && text.includes("Reno") ? fault() : undefined,
    );
    const done = await evalJson([tasks(2), ...provider.flags]);
    expect(outcomes(done)).toEqual({ t0: "broken", t1: "passed" });
    expect(done.runs[0].reason).toContain(reason);
    expect([done.code, done.spent_tokens, done.results[0]]).toMatchObject([
      0,
      expect.any(Number),
      { runs: 1, passed: 1, broken: 1, tokens: 220 },
    ]);
  });

  test("in every run is given up on, and the command fails", async () => {
    await using provider = await startProvider(undefined, () => refuse(400, "No tools here."));
    const done = await evalJson([tasks(7), ...provider.flags, "--jobs", "1"]);
    expect([done.code, done.results[0]]).toMatchObject([1, { runs: 0, broken: 5, not_run: 2, interval: [0, 1] }]);
  });

  test("cannot meet --min-pass with runs that could decide it", async () => {
    await using provider = await startProvider(undefined, ({ text }) =>
      text.includes("<t0>") ? refuse(400, "No.") : undefined,
    );
    const done = await evalJson([tasks(2), ...provider.flags, "--min-pass", "0.8"]);
    expect([done.code, done.problems]).toEqual([1, [expect.stringContaining("cannot be told")]]);
  });

  test("by hanging is ended at the deadline, and not blamed on the model", async () => {
    await using provider = await startProvider({ all: [{ say: "Late.", delayMs: 600_000 }] });
    const done = await evalJson([tasks(1), ...provider.flags, "--timeout", "1"]);
    expect(done.runs).toMatchObject([{ status: "broken", reason: expect.stringContaining("--timeout") }]);
  });

  test.each([
    [401, `Incorrect API key provided: ${KEY.slice(0, 9)}***`, {}, "refuses the key in MY_KEY"],
    [400, "API key not valid. Please pass a valid API key.", {}, "refuses the key in MY_KEY"],
    [404, "No such model.", {}, "speaks Chat Completions"],
    [307, "", { location: "/elsewhere" }, "redirect"],
  ])("with %d stops everything at once", async (status, message, headers, said) => {
    await using provider = await startProvider(undefined, () => refuse(status, message, headers));
    const done = await rig(["eval", tasks(4), ...provider.flags, "--key-env", "MY_KEY", "--jobs", "1"], WITH_KEY);
    expect([done.code, done.stdout, provider.seen.length]).toEqual([2, "", 1]);
    expect(done.stderr).toContain(said);
    expect(done.stderr).not.toContain(KEY.slice(0, 9));
  });

  test("for want of credit stops everything, and keeps what has finished", async () => {
    await using provider = await startProvider(undefined, (_, nth) =>
      nth > 2 ? refuse(429, "insufficient_quota") : undefined,
    );
    const done = await evalJson([tasks(3), ...provider.flags, "--jobs", "1"]);
    expect([done.code, provider.seen.length, done.results[0]]).toMatchObject([
      1,
      3,
      { runs: 1, passed: 1, not_run: 2 },
    ]);
  });

  test("by not being there is named", async () => {
    const gone = await startProvider();
    await gone[Symbol.asyncDispose]();
    const done = await rig(["eval", tasks(3), ...gone.flags]);
    expect([done.code, done.stderr]).toEqual([2, expect.stringContaining("Cannot reach http://127.0.0.1")]);
  });
});

test("the key reaches the provider, and no client, real server, file or page, even if the provider repeats it", async () => {
  const out = scratch();
  const agent = scratchFile(
    "agent.mjs",
    `import { writeFileSync } from "node:fs";
     const reply = await fetch(process.env.RIG_MODEL_URL + "/v1/chat/completions", {
       method: "POST",
       headers: { authorization: "Bearer " + process.env.OPENAI_API_KEY },
       body: JSON.stringify({ model: "m", messages: [{ role: "user", content: "job <echo>" }] }),
     });
     writeFileSync(process.argv[2], JSON.stringify([process.env, process.argv, await reply.text()]));`,
  );
  const servers = scratchFile("servers.json", {
    mcpServers: { all: { ...referenceServer("everything"), env: { SHOP: "${SHOP_NAME}", COPY: "${COPY:-none}" } } },
  });
  await using provider = await startProvider({
    echo: [{ say: `You sent ${KEY}.` }],
    all: [{ call: "get-env" }, { say: `{result} ${KEY}` }],
  });
  const file = scratchFile("tasks.json", {
    tasks: [task("env", { expect: { calls: ["get-env"] }, answer: { $contains: "corner shop" } })],
  });
  const done = await evalJson(
    [
      ...[
        file,
        ...provider.flags,
        "--key-env",
        "MY_KEY",
        "--upstream",
        servers,
        "--call-real-servers",
        "--client",
        "builtin",
      ],
      ...["--command", `"${process.execPath}" "${agent}" "${join(out, "agent.json")}"`],
      ...["--record", out, "--html", join(out, "page.html"), "--junit", join(out, "junit.xml")],
    ],
    { env: { MY_KEY: KEY, COPY: `Bearer ${KEY}`, SHOP_NAME: "corner shop" } },
  );
  expect(done.runs.map(({ status }) => status)).toEqual(["passed", "broken"]);
  expect(new Set(provider.seen.map(({ headers }) => headers.get("authorization")))).toEqual(new Set([`Bearer ${KEY}`]));
  const texts = readdirSync(out).map((name) => readFileSync(join(out, name), "utf8"));
  expect(texts).toHaveLength(4);
  expect(
    [...texts, JSON.stringify(done), ...provider.seen.map(({ text }) => text)].filter((text) => text.includes(KEY)),
  ).toEqual([]);
  expect(readFileSync(join(out, "agent.json"), "utf8")).not.toContain("corner shop");
});

describe("spending", () => {
  const costly = (steps) => ({ all: steps.map((step) => ({ ...step, usage: { input: 400, output: 100 } })) });

  test("no run starts past the cap, however many jobs there are, and the results so far are kept", async () => {
    await using provider = await startProvider(costly(SOLVED));
    const done = await evalJson([tasks(8), ...provider.flags, "--max-tokens", "2500", "--jobs", "8"]);
    expect([done.code, done.spent_tokens, provider.seen.length]).toEqual([1, 3000, 6]);
    expect(done.results).toMatchObject([{ runs: 3, passed: 3, not_run: 5 }]);
    expect(done.problems).toEqual([expect.stringContaining("--max-tokens")]);
  });

  test("a run that loops does not go on past the cap, and is not counted", async () => {
    await using provider = await startProvider(costly(Array(30).fill(TRACK)));
    const done = await evalJson([tasks(1), ...provider.flags, "--max-tokens", "2500"]);
    expect([done.spent_tokens, done.results[0]]).toMatchObject([2500, { runs: 0, broken: 0, not_run: 1 }]);
  });

  test("a dry run sends nothing, and comes near what the runs then take", async () => {
    const flags = ["--task", "parcel-whereabouts", "--runs", "2", "--mode", "full"];
    await using provider = await startProvider({
      all: [{ call: "orders_track_order", arguments: { order_id: "ord_5521" } }, { say: "Reno" }],
    });
    const dry = await evalJson([...flags, ...provider.flags, "--dry-run"]);
    expect([dry.code, dry.runs, dry.requests, provider.seen.length]).toEqual([0, 2, 4, 0]);
    await evalJson([...flags, ...provider.flags]);
    const sent = provider.seen.reduce((sum, { text }) => sum + text.length / 4, 0);
    expect([provider.seen.length, dry.tokens / sent]).toEqual([4, expect.closeTo(1, 1)]);
  });
});
