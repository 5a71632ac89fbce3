import { type Command, Option } from "commander";
import { readDataFile } from "../data/data-file.ts";
import type { EventHandler } from "../events/log-decoder.ts";
import { readLogs } from "../events/reader.ts";
import { outputOfLogs } from "../report/private-output.ts";
import { sinceTime } from "../report/since-time.ts";
import { type Expectation, expectationsSchema, toExpectations } from "../report/verify/expectations.ts";
import { startJudge } from "../report/verify/judge.ts";
import { junitXml, verdictText } from "../report/verify/output.ts";
import { print, printJson } from "../system/terminal/print.ts";
import { UserError } from "../system/user-error.ts";
import { splitGlobs } from "../toolset/glob.ts";
import { refuseNonLogs, refuseOverwrite } from "./options/log-files.ts";
import { repeated } from "./options/parsers.ts";

interface Flags {
  called?: string[];
  never?: string[];
  inOrder?: string[];
  listedAll?: true;
  expect?: string[];
  run?: string;
  since?: string;
  all?: boolean;
  junit?: string;
  json?: boolean;
}

export function defineVerify(command: Command): void {
  command
    .argument("<log...>", "event logs; - is stdin. The run that a client used last is judged")
    .option("--called <tools>", "each of these was called; names may be globs", repeated)
    .option("--never <tools>", "none of these was called; names may be globs", repeated)
    .option("--in-order <a,b>", "these tools were called in this order, with any others between", repeated)
    .option("--listed-all", "the client fetched every page of tools")
    .option("--expect <file>", "counts, arguments and outcomes, from a JSON or YAML file", repeated)
    .option("--run <id>", "judge this run, by the id that report shows")
    .option("--since <time>", "judge what happened since a time (2026-03-01T10:00Z) or an age (10m, 2h, 1d)")
    .addOption(new Option("--all", "judge every run, as one").conflicts("run"))
    .option("--junit <file>", "also write the checks as JUnit XML")
    .option("--json", "print the verdict as JSON")
    .action(verify);
}

async function verify(paths: string[], flags: Flags): Promise<void> {
  refuseOverwrite("--junit", flags.junit, [...paths, ...(flags.expect ?? [])]);
  const since = flags.since === undefined ? undefined : sinceTime(flags.since);
  const judge = startJudge(await expectationsFrom(flags), { run: flags.run, all: flags.all, since });
  const output = outputOfLogs(paths);
  const onEvent: EventHandler = (event) => {
    judge.add(event);
    output.add(event);
  };
  const logs = await readLogs(paths, onEvent, { gaps: true });
  refuseNonLogs(logs);
  const verdict = judge.verdict(logs);
  if (flags.junit !== undefined) output.write(flags.junit, junitXml(verdict));
  if (flags.json) printJson(verdict);
  else print(verdictText(verdict));
  if (!verdict.ok) process.exitCode = 1;
}

async function expectationsFrom(flags: Flags): Promise<Expectation[]> {
  const expectations = toExpectations({
    listedAll: flags.listedAll,
    calls: flags.called?.flatMap((text) => toolsIn("--called", text, 1)),
    never: flags.never?.flatMap((text) => toolsIn("--never", text, 1)),
    inOrder: flags.inOrder?.map((text) => toolsIn("--in-order", text, 2)),
  });
  for (const path of flags.expect ?? []) {
    const ofFile = toExpectations(await readDataFile(path, "the expectations file", expectationsSchema));
    if (ofFile.length === 0)
      throw new UserError(`${path} expects nothing. Give it calls, never, inOrder or listedAll.`);
    for (const expectation of ofFile) expectations.push(expectation);
  }
  if (expectations.length > 0) return expectations;
  throw new UserError("There is nothing to check. Give --called, --never, --in-order, --listed-all or --expect.");
}

function toolsIn(flag: string, text: string, least: 1 | 2): string[] {
  const tools = splitGlobs(text).map((tool) => tool.trim());
  if (tools.length >= least && tools.every((tool) => tool !== "" && !tool.startsWith("--"))) return tools;
  const wanted = least === 1 ? "a tool's name" : "two or more tools' names, with commas between";
  throw new UserError(`${flag} is ${JSON.stringify(text)}. It takes ${wanted}.`);
}
