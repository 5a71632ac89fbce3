import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { lastWords } from "../../src/probe/harness/last-words.ts";
import { scratchFile } from "../support/scratch.ts";

function crashOf(runtime, source) {
  const deep = `console.error("Starting");\nconst deep = (n) => { if (n > 0) return deep(n - 1) + 1; ${source} };\ndeep(40);`;
  return lastWords(spawnSync(runtime, [scratchFile("agent.mjs", deep)], { encoding: "utf8" }).stderr);
}

test.each([
  ['throw new TypeError("No such tool");', "TypeError: No such tool"],
  ['throw new Error("Two\\n  lines");', "Error: Two lines"],
  ['throw Object.assign(new Error("Refused"), { body: Array(90).fill("x".repeat(900)) });', "Error: Refused"],
  ['throw new Error("Outer", { cause: new RangeError("Inner") });', "Error: Outer [cause]: RangeError: Inner"],
  ['throw Object.assign(new Error("Odd"), { stack: "Refusal: Odd" });', "[Refusal: Odd]"],
  ['throw "Only text";', "Only text"],
])("of Node's crash on %s, the message is kept and no frame", (source, expected) => {
  const { said, message } = crashOf("node", source);
  expect(message).toBe(expected);
  expect(said).toStartWith("Starting\n");
  expect(said).not.toMatch(/deep|Node\.js/);
});

test.each(["zod", "zod/mini"])("a crash in %s names each issue's place, not its JSON", (module) => {
  const source = `const z = require(${JSON.stringify(require.resolve(module).replace(/\.js$/, ".cjs"))});
    z.object({ tools: z.array(z.object({ name: z.string() })), next: z.string() }).parse({ tools: [{}] });`;
  const { message } = lastWords(spawnSync("node", [scratchFile("agent.cjs", source)], { encoding: "utf8" }).stderr);
  expect(message).toMatch(/ZodError: tools\[0\]\.name: Invalid input[^;{]*; next: Invalid input[^{]*$/);
});

test("a long message is cut with a sign of it", () => {
  expect(lastWords(`Error: Many\n${"lines\n".repeat(100)}`).message).toEndWith("…");
});

test("of Bun's crash, the message is kept and no frame", () => {
  expect(crashOf(process.execPath, 'throw new TypeError("No such tool");')).toEqual({
    said: "Starting\nTypeError: No such tool",
    message: "TypeError: No such tool",
  });
});

test.each([
  [
    "Python's",
    `Traceback (most recent call last):
  File "/app/agent.py", line 9, in <module>
    main()
    ~~~~^^
KeyError: 'a'

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "/app/agent.py", line 4, in main
    raise UserError(name)
agents.exceptions.UserError: No such tool`,
    "agents.exceptions.UserError: No such tool",
  ],
  [
    "a Python group's",
    `  + Exception Group Traceback (most recent call last):
  |   File "/app/agent.py", line 9, in <module>
  |     main()
  | ExceptionGroup: unhandled errors in a TaskGroup (1 sub-exception)
  +-+---------------- 1 ----------------
    | Traceback (most recent call last):
    |   File "/app/agent.py", line 4, in main
    |     raise McpError(error)
    | mcp.shared.exceptions.McpError: Connection closed
    +------------------------------------`,
    "mcp.shared.exceptions.McpError: Connection closed",
  ],
  [
    "asyncio's",
    `Traceback (most recent call last):
  File "/app/agent.py", line 9, in <module>
    main()
ValueError: No such tool
Exception ignored in: <function BaseSubprocessTransport.__del__ at 0x7f00>
Traceback (most recent call last):
  File "/lib/asyncio/base_subprocess.py", line 126, in __del__
    self.close()
RuntimeError: Event loop is closed`,
    "ValueError: No such tool",
  ],
  [
    "pydantic's",
    `NameError: name 'Zone' is not defined

The above exception was the direct cause of the following exception:

Traceback (most recent call last):
  File "/app/agent.py", line 9, in <module>
    main()
pydantic.errors.PydanticUndefinedAnnotation: Zone`,
    "pydantic.errors.PydanticUndefinedAnnotation: Zone",
  ],
  [
    "Go's",
    "panic: no such tool\n\ngoroutine 1 [running]:\nmain.main()\n\t/app/main.go:5 +0x25\n",
    "panic: no such tool",
  ],
])("of %s crash, the message is kept and no frame", (_, output, expected) => {
  const { said, message } = lastWords(output);
  expect(message).toBe(expected);
  expect(said).not.toContain("main");
});

test("a message is kept though many lines follow it, and other output is left as it is", () => {
  expect(lastWords(`Error: No licence\n${"Closing\n".repeat(40)}`).said).toStartWith("Error: No licence\n");
  expect(lastWords("Sign in\n  at the front desk\n").said).toBe("Sign in\n  at the front desk");
});
