import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { BINARY, ROOT, rig } from "../support/binary.ts";
import { httpServer } from "../support/http.ts";
import { scratch } from "../support/scratch.ts";

const tool = (name, properties = {}, rest = {}) => ({
  name,
  description: `Does ${name}.`,
  inputSchema: { type: "object", properties },
  ...rest,
});
const SOUND = tool("sound", { id: { type: "string", description: "The id." } });
const BOOLEAN = tool("loose", { n: true });
const BOUNDED = tool("bounded", { n: { type: "number", minimum: 3 } });
const MEASURED = ["claude-code", "codex", "gemini", "opencode"];

/** A folder with these tools in tools.json, and a way to lint them there. */
function project(tools, files = {}) {
  const cwd = scratch(files);
  const save = (now) => writeFileSync(join(cwd, "tools.json"), JSON.stringify({ tools: now }, null, 2));
  save(tools);
  const run = (...args) => rig(["lint", "--config", "tools.json", ...args], { cwd });
  const json = async (...args) => {
    const { stdout, code } = await run("--json", ...args);
    return { code, ...JSON.parse(stdout) };
  };
  const saveBaseline = async (...args) => writeFileSync(join(cwd, "base.json"), (await run("--json", ...args)).stdout);
  return { cwd, save, run, json, saveBaseline, read: (name) => readFileSync(join(cwd, name), "utf8") };
}

const serious = (findings) => findings.filter(({ severity }) => severity !== "note");

test("a mock's row in the token table is not labelled with the key that it was given", async () => {
  const { run, json } = project([SOUND]);
  const [unnamed, named] = [(await run()).stdout, (await run("--server-name", "shop")).stdout];
  expect(unnamed).toMatch(/^The whole server +\d.*Here it is "probe"; with --config, --server-name/ms);
  expect(named).toMatch(/^shop +\d/m);
  expect(named).not.toContain("--server-name");
  expect((await json()).servers[0].key).toBe("probe");
});

describe("findings", () => {
  test("sound tools pass in all seven clients, three of which are marked as reported", async () => {
    const { json, run } = project([SOUND]);
    const { code, ok, findings, clients } = await json();
    expect([code, ok, serious(findings)]).toEqual([0, true, []]);
    const named = (kind) => clients.filter(({ basis }) => basis.kind === kind).map(({ client }) => client);
    expect([named("measured"), named("reported")]).toEqual([MEASURED, ["desktop", "cursor", "vscode"]]);
    const { stdout } = await run();
    expect(stdout).toStartWith("No errors or warnings for 1 tool");
    expect(stdout).toContain("desktop, cursor and vscode are reported, not measured");
  });

  test("a tool that takes down the rest is an error with its place, and the rest name it", async () => {
    const { code, findings } = await project([SOUND, BOOLEAN]).json("--client", "gemini");
    expect(code).toBe(1);
    expect(findings).toMatchObject([
      { severity: "error", client: "gemini", tool: "sound", change: "dropped", culprit: "loose" },
      { severity: "error", client: "gemini", tool: "loose", path: "/inputSchema/properties/n", culprit: null },
    ]);
  });

  test("a warning does not fail the run", async () => {
    const { code, findings } = await project([BOUNDED]).json("--client", "codex");
    expect([code, serious(findings)]).toMatchObject([
      0,
      [{ severity: "warning", change: "rewritten", tool: "bounded" }],
    ]);
  });

  test("every finding has every field, and one of a reported client says so", async () => {
    const odd = [SOUND, BOOLEAN, BOUNDED, tool("x".repeat(120)), tool("a.b"), tool("unused", {}, UNUSED)];
    const { findings } = await project(odd).json();
    for (const { rule, severity, client, server, tool, path, message, fix, basis } of findings) {
      for (const text of [rule, severity, client, server, tool, message, fix, basis]) expect(text).toMatch(/\S/);
      expect(path).toMatch(/^(\/|$)/);
      expect(basis.startsWith("reported, not measured")).toBe(["desktop", "cursor", "vscode"].includes(client));
    }
    expect(findings.some(({ basis }) => basis.startsWith("reported"))).toBe(true);
  });

  test("a tool named * is reported as a tool", async () => {
    const { stdout } = await project([tool("*", { n: true })]).run("--client", "gemini");
    expect(stdout).toMatch(/^Of 1 tool.*\n\* +dropped\n/s);
  });

  test("a tool's name cannot write to the terminal or break the XML", async () => {
    const { run, read } = project([tool("a\x1b[2J<b>", { n: true }, UNUSED_TOO)]);
    const { stdout } = await run("--junit", "lint.xml");
    expect(stdout).toContain("a\\u001b[2J<b>");
    expect(stdout + read("lint.xml")).not.toContain("\x1b");
    expect(read("lint.xml")).not.toContain("<b>");
  });
});

const UNUSED = { inputSchema: { type: "object", $defs: { Big: { type: "string", description: "x".repeat(900) } } } };
const UNUSED_TOO = { inputSchema: { ...UNUSED.inputSchema, properties: { n: true } } };

describe("sources", () => {
  test("a server that does not start is an error with the cause, and the others are still judged", async () => {
    const mcpServers = { gone: { command: "no-such-program" }, echo: { command: BINARY, args: ["mock"] } };
    const cwd = scratch({ "servers.json": JSON.stringify({ mcpServers }, null, 2) });
    const { stdout, code } = await rig(["lint", "--upstream", "servers.json", "--json", "--sarif", "out.sarif"], {
      cwd,
    });
    const { findings, clients } = JSON.parse(stdout);
    expect([code, serious(findings)]).toMatchObject([
      1,
      [{ rule: "server-failed", server: "gone", client: "*", tool: "*" }],
    ]);
    expect(findings[0].message).toContain("no-such-program");
    for (const { tools } of clients)
      expect(tools).toMatchObject([{ server: "echo", name: expect.stringMatching(/^echo___/) }]);
    const [result] = JSON.parse(readFileSync(join(cwd, "out.sarif"), "utf8")).runs[0].results;
    expect(result.locations[0].physicalLocation).toEqual({
      artifactLocation: { uri: "servers.json" },
      region: { startLine: 3 },
    });
  });

  test("a command's server is judged with its own pages, and SARIF points into its script", async () => {
    const cwd = scratch({ "my tools.yaml": 'tools:\n  - name: "one"\n  - name: "two"\n' });
    const server = [BINARY, "mock", "--config", "my tools.yaml", "--page-size", "1"];
    const flags = ["--client", "gemini", "--server-name", "mine", "--json", "--sarif", "out.sarif"];
    const { stdout } = await rig(["lint", ...flags, "--", ...server], { cwd });
    expect(serious(JSON.parse(stdout).findings)).toMatchObject([{ server: "mine", tool: "two", change: "dropped" }]);
    const [result] = JSON.parse(readFileSync(join(cwd, "out.sarif"), "utf8")).runs[0].results;
    expect(result.locations[0].physicalLocation).toEqual({
      artifactLocation: { uri: "my%20tools.yaml" },
      region: { startLine: 3 },
    });
  });

  test("a server at a URL is judged, and SARIF falls back on the project's manifest", async () => {
    const cwd = scratch({ "package.json": {}, "tools.json": { tools: [BOUNDED] } });
    await using server = await httpServer(["mock", "--config", "tools.json"], { cwd });
    const { code } = await rig(["lint", "--url", server.url, "--client", "codex", "--sarif", "out.sarif"], { cwd });
    const { results } = JSON.parse(readFileSync(join(cwd, "out.sarif"), "utf8")).runs[0];
    const physicalLocation = { artifactLocation: { uri: "package.json" } };
    expect([code, results]).toMatchObject([0, [{ level: "warning", locations: [{ physicalLocation }] }]]);
  });

  test.each([
    [["--client", "gemeni"], 'Did you mean "gemini"?'],
    [["--client", "codex,"], '--client has ""'],
    [["--max-tokens", "5k"], "Use a whole number"],
    [["--baseline", "missing.json"], "missing.json"],
    [["--baseline", "tools.json"], "Save one with mcp-rig lint --json"],
    [["--baseline", "odd.json"], "odd.json:1:"],
    [["--sarif", "./tools.json"], "would overwrite a file that is being read"],
    [["--fix", "tools.json"], "would overwrite a file that is being read"],
    [["--junit", "--json"], "Give it the path of a file"],
    [["--junit", "out", "--sarif", "./out"], "Give each a file of its own"],
  ])("%j is refused", async (args, message) => {
    const { stdout, stderr, code } = await project([SOUND], { "odd.json": { findings: [{ rule: 1 }] } }).run(...args);
    expect([code, stdout, stderr]).toEqual([2, "", expect.stringContaining(message)]);
  });

  test("with no source, it says how to name one", async () => {
    expect(await rig(["lint"])).toMatchObject({ code: 2, stderr: expect.stringContaining("--upstream") });
  });
});

describe("costs", () => {
  const costs = async (config) => {
    const { stdout } = await rig(["lint", "--json", "--config", "c.json"], { cwd: scratch({ "c.json": config }) });
    return Object.fromEntries(JSON.parse(stdout).clients.map(({ client, costs }) => [client, costs]));
  };
  const LONG = tool("long", {}, { description: "word ".repeat(400) });

  test("a deferred tool costs its name up front, a tool in code mode nothing, and any other all of itself", async () => {
    const { "claude-code": deferred, codex, opencode } = await costs({ tools: [LONG] });
    expect(deferred.up_front_tokens).toBeWithin(1, 15);
    expect(codex.up_front_tokens).toBe(0);
    expect(opencode.up_front_tokens).toBe(opencode.looked_up_tokens);
    for (const client of [deferred, codex, opencode]) expect(client.looked_up_tokens).toBeWithin(500, 600);
  });

  test("what no model gets costs nothing, and instructions count as far as a client keeps them", async () => {
    const plain = await costs({ tools: [SOUND] });
    const more = await costs({
      instructions: "i".repeat(8000),
      tools: [{ ...SOUND, _meta: { big: "x".repeat(5000) } }],
    });
    expect(MEASURED.map((client) => more[client].up_front_tokens - plain[client].up_front_tokens)).toEqual([
      1024, 63, 2000, 2000,
    ]);
    expect((await costs({ tools: [LONG, BOOLEAN] })).gemini.looked_up_tokens).toBe(0);
  });

  test("dead weight is a note, and is summed for its server", async () => {
    const { json, run } = project([tool("a", {}, UNUSED), tool("b", {}, UNUSED)]);
    const { code, findings, servers } = await json("--client", "opencode");
    const notes = findings.filter(({ client }) => client === "*");
    expect([code, notes]).toMatchObject([
      0,
      [
        { severity: "note", tool: "a" },
        { severity: "note", tool: "b" },
      ],
    ]);
    expect(servers[0].dead_bytes).toBeWithin(1800, servers[0].bytes);
    expect((await run()).stdout).toMatch(/Dead weight\n.*9\d% of its listing.* in 2 places/);
  });

  test("--max-tokens holds what is up front in each client, whatever the baseline has", async () => {
    const { json, saveBaseline } = project([LONG]);
    const flags = ["--client", "claude-code,opencode", "--max-tokens"];
    const { clients } = await json("--client", "opencode");
    const cost = clients[0].costs.up_front_tokens;
    expect((await json(...flags, `${cost}`)).code).toBe(0);
    await saveBaseline(...flags, `${cost - 1}`);
    const { code, findings } = await json(...flags, `${cost - 1}`, "--baseline", "base.json");
    expect([code, serious(findings)]).toMatchObject([1, [{ rule: "token-budget", client: "opencode" }]]);
  });
});

describe("--baseline", () => {
  test("known errors pass, and only a new warning is shown and fails", async () => {
    const { run, save, saveBaseline } = project([BOOLEAN]);
    const flags = ["--client", "codex,claude-code,gemini", "--baseline", "base.json"];
    await saveBaseline();
    expect(await run(...flags)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^No error or warning is new/),
    });
    save([tool("loose", { n: true, m: BOUNDED.inputSchema.properties.n })]);
    const { code, stdout } = await run(...flags);
    expect([code, stdout]).toEqual([1, expect.stringMatching(/^1 error or warning is new.*minimum/s)]);
    expect(stdout).not.toMatch(/dropped|Nothing to fix/);
  });

  test("a changed count, a moved tool, a repair and a sound new tool are not new", async () => {
    const long = (length) => tool("long", {}, { description: "d".repeat(length) });
    const { json, save, saveBaseline } = project([long(20_000), BOUNDED]);
    await saveBaseline();
    save([SOUND, long(30_000)]);
    const { code, baseline } = await json("--baseline", "base.json");
    expect([code, baseline.new, baseline.known > 0, baseline.gone > 0]).toEqual([0, 0, true, true]);
  });

  test("other words are not new, but a warning that has become an error is", async () => {
    const { cwd, json } = project([BOOLEAN]);
    const { findings } = await json();
    const codeWith = async (change) => {
      writeFileSync(
        join(cwd, "base.json"),
        JSON.stringify({ findings: findings.map((each) => ({ ...each, ...change })) }),
      );
      return (await json("--baseline", "base.json")).code;
    };
    expect([await codeWith({ message: "other", fix: "words" }), await codeWith({ severity: "warning" })]).toEqual([
      0, 1,
    ]);
  });

  test("a client that the baseline was saved without is named", async () => {
    const { run, saveBaseline } = project([BOOLEAN]);
    await saveBaseline("--client", "codex");
    const { code, stdout } = await run("--client", "codex", "--client", "gemini", "--baseline", "base.json");
    expect([code, stdout]).toEqual([1, expect.stringContaining("It was saved without gemini")]);
  });
});

describe("reports", () => {
  test("JUnit has a case for each tool in each client, which fails when the run does", async () => {
    const { run, read, saveBaseline } = project([BOOLEAN, BOUNDED]);
    const flags = ["--client", "codex,gemini", "--junit", "reports/lint.xml"];
    await run(...flags);
    expect(read("reports/lint.xml")).toContain('<testsuites tests="5" failures="2"');
    expect(read("reports/lint.xml")).toMatch(/lint\.codex" name="bounded" time="0"><system-out>warning /);
    await saveBaseline();
    await run(...flags, "--baseline", "base.json");
    expect(read("reports/lint.xml")).toContain('<testsuites tests="5" failures="0"');
  });

  test("SARIF has one result for all clients, on the line at fault, with a fingerprint that outlasts a move", async () => {
    const { run, read, save } = project([BOOLEAN]);
    const fault = async () => {
      await run("--client", "gemini,opencode", "--sarif", "lint.sarif");
      const [{ results, tool }] = JSON.parse(read("lint.sarif")).runs;
      const found = results.filter(({ properties }) => properties.tool === "loose");
      expect(found).toMatchObject([{ level: "error", properties: { clients: ["gemini", "opencode"] } }]);
      expect(tool.driver.rules.map(({ id }) => id)).toContain(found[0].ruleId);
      const { artifactLocation, region } = found[0].locations[0].physicalLocation;
      expect(read(artifactLocation.uri).split("\n")[region.startLine - 1]).toContain('"n": true');
      return found[0].partialFingerprints;
    };
    const before = await fault();
    save([SOUND, BOOLEAN]);
    expect(await fault()).toEqual(before);
  });
});

test("the lint step of the documented workflow writes the file that its last step uploads", async () => {
  const [, workflow] = /```yaml\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/lint.md"), "utf8"));
  const { steps } = parse(workflow).jobs.lint;
  const line = steps.find(({ name }) => name === "Lint").run.replace(/^mcp-rig | node server.js$/g, "");
  const cwd = scratch({ "lint-baseline.json": { findings: [] }, "package.json": {} });
  expect((await rig([...line.split(" "), BINARY, "mock"], { cwd })).code).toBe(0);
  expect(JSON.parse(readFileSync(join(cwd, steps.at(-1).with.sarif_file), "utf8")).version).toBe("2.1.0");
});

describe("--fix", () => {
  test("the repaired tools are written and judged", async () => {
    const { cwd, json } = project([SOUND, BOOLEAN]);
    const { code, findings, fix } = await json("--client", "gemini", "--fix", "fixed.json");
    expect([code, serious(findings), typeof fix]).toEqual([0, [], "object"]);
    expect((await rig(["lint", "--client", "gemini", "--config", "fixed.json"], { cwd })).code).toBe(0);
  });

  test("what no repair can mend is left to the author, and fails the run", async () => {
    const { cwd, run } = project([BOOLEAN, tool("job", {}, { execution: { taskSupport: "required" } })]);
    const { code, stdout } = await run("--client", "opencode", "--fix", "fixed.json");
    const [repairs, rest] = stdout.split("What only the author can decide");
    expect([code, existsSync(join(cwd, "fixed.json"))]).toEqual([1, true]);
    expect([repairs, rest]).toEqual([expect.stringContaining("loose"), expect.stringMatching(/job +uncallable/)]);
  });
});

describe("no false pass", () => {
  test("no baseline excuses a server that fails, or one that has lost every tool", async () => {
    const { cwd, save, saveBaseline, json, read } = project([BOUNDED]);
    await saveBaseline();
    save([]);
    const emptied = await json("--baseline", "base.json", "--junit", "j.xml");
    expect([emptied.code, emptied.findings.map(({ rule }) => rule)]).toEqual([1, ["no-tools"]]);
    expect(read("j.xml")).toContain("<failure");
    const failing = (...args) => rig(["lint", ...args, "--", "no-such-program"], { cwd });
    writeFileSync(join(cwd, "base.json"), (await failing("--json")).stdout);
    expect(await failing("--baseline", "base.json")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("no-such-program"),
    });
  });

  test("a lone server's baseline holds under another key", async () => {
    const { saveBaseline, json } = project([BOOLEAN]);
    await saveBaseline();
    expect((await json("--baseline", "base.json", "--server-name", "mine")).baseline).toMatchObject({
      new: 0,
      gone: 0,
    });
  });

  test("a listing dumped with nulls keeps them, and a file that is partial or may be a mock says so", async () => {
    const { cwd } = project([], {
      "dump.json": { meta: null, nextCursor: null, tools: [{ ...SOUND, title: null }] },
      "page.json": { nextCursor: "2", tools: [SOUND] },
      "bare.json": { tools: [{ name: "a" }] },
    });
    const run = (file) => rig(["lint", "--client", "gemini", "--config", file], { cwd });
    expect((await run("dump.json")).code).toBe(1);
    expect((await run("page.json")).stderr).toContain("only the first page");
    expect((await run("bare.json")).stderr).toContain("judged as a mock");
  });

  test("an address with no scheme is wrong usage", async () => {
    expect((await rig(["lint", "--url", "127.0.0.1:9/mcp"])).code).toBe(2);
  });
});

test("a parameter that borrows another's type has lost no description, and a fix that is followed clears its warning", async () => {
  const borrowing = tool("borrowing", {
    a: { type: "boolean", description: "One thing." },
    b: { $ref: "#/properties/a", description: "Another." },
  });
  expect(serious((await project([borrowing]).json("--client", "codex")).findings)).toEqual([]);
  const { cwd, json } = project([]);
  const rulesWith = async (description) => {
    const text = JSON.stringify({ tools: [tool("big", { id: { type: "number", maximum: "MAX", description } })] });
    writeFileSync(join(cwd, "tools.json"), text.replace('"MAX"', "9007199254740993"));
    return serious((await json("--client", "gemini")).findings).map(({ rule }) => rule);
  };
  expect([await rulesWith("The id."), await rulesWith("The id. maximum: 9007199254740993")]).toEqual([
    ["constraint-changed"],
    [],
  ]);
});

test("the headline says when one tool stops every request, and a machine's bounds are no finding", async () => {
  const { stdout } = await project([SOUND, tool("list", { a: { type: "array" } })]).run("--client", "opencode");
  expect(stdout.split("\n")[0]).toContain("No tool works in opencode");
  const limits = { type: "number", minimum: -Number.MAX_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER };
  expect(serious((await project([tool("zod", { n: limits })]).json("--client", "codex")).findings)).toEqual([]);
});
