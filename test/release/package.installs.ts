/** Installs the package outside the checkout, each way that users do. It needs the registry: `bun run test:package`. */
import { expect, test } from "bun:test";
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "../support/binary.ts";
import { scratch } from "../support/scratch.ts";

/** A PATH with the system's tools and these programs. */
function pathWith(...programs) {
  const bin = scratch();
  for (const name of programs) symlinkSync(name === "bun" ? process.execPath : Bun.which(name), join(bin, name));
  return `${bin}:/usr/bin:/bin`;
}
const NODE_ONLY = pathWith("node", "npm", "npx");
const WITH_BUN = pathWith("node", "bun");

function run(command, cwd, PATH = NODE_ONLY) {
  // What the outer `bun run` says of itself must not reach the installs. The registry's settings must.
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(config_(user_agent|local_prefix)|command|execpath|lifecycle|package)|MCP_|GIT_(DIR|INDEX|WORK))/.test(
        name,
      ),
  );
  const { exitCode, stdout, stderr } = Bun.spawnSync(command, { cwd, env: { ...Object.fromEntries(inherited), PATH } });
  if (exitCode !== 0) throw new Error(`${command.join(" ")} exited with ${exitCode}:\n${stdout}${stderr}`);
  return stdout.toString();
}

/** A repository of the files as they are now, with nothing built. */
function repository() {
  const folder = scratch();
  const files = run(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], ROOT).split("\0");
  for (const file of files.filter((name) => name && existsSync(join(ROOT, name)))) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    cpSync(join(ROOT, file), join(folder, file));
  }
  const git = (...args) => run(["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], folder);
  git("init", "--quiet");
  git("add", "--all");
  git("commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message", "Test");
  return folder;
}

function packed(command, PATH) {
  const folder = repository();
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  run(command, folder, PATH);
  return join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".tgz")),
  );
}

const USE = `\
import { startMock, startModel } from "mcp-rig";
const mock = await startMock({ tools: [{ name: "hello" }] });
const model = await startModel({ steps: [{ call: "hello" }] });
console.log(JSON.stringify([...mock.calls(), ...model.requests()]));
await mock.close();
await model.close();
`;
const TYPED_USE = `${USE}\
(await startMock(undefined, { http: true })).url satisfies string;
(await startMock(undefined, { http: 3000 })).url satisfies string;
// @ts-expect-error
(await startMock(undefined, { http: false })).url satisfies string;
// @ts-expect-error
await startMock({ tools: 5 });
// @ts-expect-error
await startModel({ steps: [{ sai: "Hello" }] });
`;
const TSCONFIG = {
  compilerOptions: {
    module: "nodenext",
    strict: true,
    noEmit: true,
    skipLibCheck: true,
  },
  files: ["typed.ts"],
};

/** Installs into a new project, runs `check` there, and hands the project to `use`. */
function installed(command, PATH, use) {
  const project = scratch({
    "package.json": { type: "module" },
    "use.js": USE,
    "typed.ts": TYPED_USE,
    "tsconfig.json": TSCONFIG,
  });
  run(command, project, PATH);
  const { ok } = JSON.parse(run([join(project, "node_modules", ".bin", "mcp-rig"), "check", "--json"], project, PATH));
  expect(ok).toBe(true);
  expect(existsSync(join(project, "node_modules", "mcp-rig", "docs", "guides"))).toBe(true);
  use(project);
}

const gitUrl = () => `git+${pathToFileURL(repository())}`;

test.each([
  ["npm install", "npm's tarball", () => packed(["npm", "pack"], NODE_ONLY)],
  ["bun add", "Bun's tarball", () => packed(["bun", "pm", "pack"], WITH_BUN)],
  ["npm install", "a git URL", gitUrl],
  ["bun add --trust", "a git URL", gitUrl],
])("after %s of %s, check passes and the library imports, with its types", (command, _, source) => {
  const [PATH, runtimes] = command.startsWith("npm") ? [NODE_ONLY, ["node"]] : [WITH_BUN, ["node", "bun"]];
  installed([...command.split(" "), source()], PATH, (project) => {
    for (const runtime of runtimes) expect(run([runtime, "use.js"], project, PATH)).toBe("[]\n");
    run(["node", join(ROOT, "node_modules", "typescript", "bin", "tsc")], project, PATH);
  });
});

test("after bun add of a git URL, which builds nothing, check passes and the library imports in Bun", () => {
  installed(["bun", "add", gitUrl()], WITH_BUN, (project) => {
    expect(existsSync(join(project, "node_modules", "mcp-rig", "dist", "node"))).toBe(false);
    expect(run(["bun", "use.js"], project, WITH_BUN)).toBe("[]\n");
  });
});

test("the vitest example type-checks and passes, by the commands that it gives", () => {
  const folder = repository();
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  const example = join(folder, "examples", "vitest");
  run(["npm", "install"], example);
  const report = run(["npm", "test", "--silent", "--", "--reporter=json", "--testTimeout=120000"], example);
  expect(JSON.parse(report)).toMatchObject({ success: true, numPassedTests: 3 });
});
