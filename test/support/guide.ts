/** Follows a page of docs/guides/ as a reader does, and holds what it shows against what is printed. */
import { expect } from "bun:test";
import { appendFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import manifest from "../../package.json";
import { PINNED } from "../../scripts/real-clients.ts";
import { BINARY, cleanEnv, ROOT } from "./binary.ts";
import { scratch } from "./scratch.ts";
import { eachLine, mailbox } from "./server.ts";

/**
 * A page's blocks. Each line of an `sh` block is a command, and a `text` block is what the last one prints.
 * Any other block is a file, which the paragraph before it names.
 */
export function stepsOf(page) {
  const steps = [];
  const text = readFileSync(join(ROOT, page), "utf8").replaceAll("\r\n", "\n");
  for (const { 1: language, 2: body, index } of text.matchAll(/^```(\w+)\n(.*?)^```$/gms)) {
    if (language === "text") steps.at(-1).shown = body.trimEnd();
    else if (language === "sh") {
      for (const [command, comment = ""] of body
        .trimEnd()
        .split("\n")
        .map((line) => line.split(/ +# /)))
        steps.push({ command, comment });
    } else {
      const paragraph = text.slice(0, index).trimEnd().split("\n\n").at(-1);
      steps.push({ file: /`([^`]+)`:$/.exec(paragraph)[1], body, appends: paragraph.startsWith("Append") });
    }
  }
  return steps;
}

/** Whole lines, one after another. `…` stands for any part of a line, or alone for any lines. */
export function shows(output, shown) {
  const lineOf = (line) => (line === "…" ? "(?:.*\\n)*?" : `${line.split("…").map(RegExp.escape).join(".*")}\\n`);
  return new RegExp(`^${shown.split("\n").map(lineOf).join("")}`, "m").test(output);
}

/** Our own node_modules stand in for the registry, so `npx -y PACKAGE` starts the copy there. */
function programs() {
  const bin = scratch();
  const npx = `#!/bin/sh\npackage=$2\nshift 2\nexec node "${ROOT}/node_modules/$package/dist/index.js" "$@"\n`;
  writeFileSync(join(bin, "npx"), npx, { mode: 0o755 });
  symlinkSync(BINARY, join(bin, "mcp-rig"));
  for (const name of ["node", "mkdir"])
    symlinkSync(Bun.which(name, { PATH: `${process.env.PATH}:/bin` }), join(bin, name));
  return bin;
}

const INSTALLED = [
  ...Object.keys({ ...manifest.dependencies, ...manifest.devDependencies }),
  ...PINNED.map(({ name, version }) => `${name}@${version}`),
];

/**
 * A comment says how a command ends: "exits 1", "leave it running", or "until Ctrl-C", which comes after `meanwhile`.
 * Port 4010 stands for a free one. `clients` is a folder to add to the PATH.
 */
export async function follow(steps, { cwd = scratch(), env: given = {}, clients, meanwhile } = {}) {
  const env = cleanEnv({ ...given, PATH: [programs(), clients ?? []].flat().join(":") });
  await using running = new AsyncDisposableStack();
  let port = "0";
  for (const { file, body, appends, comment, shown, ...step } of steps) {
    if (file) {
      mkdirSync(dirname(join(cwd, file)), { recursive: true });
      (appends ? appendFileSync : writeFileSync)(join(cwd, file), body);
      continue;
    }
    const command = step.command.replaceAll("4010", port);
    const [program, ...words] = command.split(" ");
    if (program === "export") Object.assign(env, Object.fromEntries(words.map((word) => word.split("="))));
    else if (program === "npm") {
      expect(INSTALLED).toEqual(expect.arrayContaining(words.slice(words[1] === "-g" ? 2 : 1)));
      if (words[1] !== "-g") symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
    } else {
      const { child, ended, line } = start(command, { cwd, env });
      running.defer(async () => {
        child.kill();
        await ended;
      });
      if (comment === "leave it running") {
        port = /127\.0\.0\.1:(\d+)/.exec(await line("127.0.0.1:"))[1];
        continue;
      }
      if (comment === "until Ctrl-C") {
        await line("Ctrl-C");
        await meanwhile();
        child.kill("SIGINT");
      }
      const { code, stdout, stderr } = await ended;
      const transcript = `$ ${command}\n${stdout}${stderr}`;
      expect(code, transcript).toBe(comment === "exits 1" ? 1 : 0);
      if (shown) expect(shows(stdout, shown), `${transcript}\nThe page shows:\n${shown}`).toBe(true);
    }
  }
}

function start(command, options) {
  const child = Bun.spawn(["/bin/sh", "-c", `exec ${command}`], { ...options, stderr: "pipe" });
  const lines = mailbox();
  const ended = Promise.all([child.exited, child.stderr.text(), eachLine(child.stdout, lines.put)]).then(
    ([code, stderr]) => ({ code, stderr, stdout: `${lines.all.join("\n")}\n` }),
  );
  const early = () =>
    ended.then(({ stdout, stderr }) => Promise.reject(new Error(`${command} ended:\n${stdout}${stderr}`)));
  return { child, ended, line: (text) => Promise.race([lines.next((line) => line.includes(text)), early()]) };
}

/** Whether a step starts a real client, or reads what one left. */
export const needsClient = ({ command = "" }) => /^mcp-rig (probe|try|report) /.test(command);
