import { resolve } from "node:path";
import type { Command } from "commander";
import { readDataFile } from "../data/data-file.ts";
import { logFileSink } from "../events/log-file.ts";
import { describeReply, describeRequest } from "../model/describe.ts";
import { type ModelFinding, review } from "../model/review.ts";
import { playScript, scriptSchema } from "../model/script.ts";
import { startModel } from "../model/server.ts";
import { stringifyJson } from "../system/exact-number.ts";
import { realPath } from "../system/fs/real-path.ts";
import { groups } from "../system/groups.ts";
import { onInterrupt } from "../system/process/exit.ts";
import { plain, print } from "../system/terminal/print.ts";
import { UserError } from "../system/user-error.ts";
import { count } from "../system/words.ts";
import { OtherSpelling } from "./options/other-spelling.ts";
import { wholeNumber } from "./options/parsers.ts";

interface Flags {
  script?: string;
  http?: number;
  logFile?: string;
  json?: boolean;
  strict?: boolean;
}

export function defineModel(command: Command): void {
  command
    .option("--script <file>", 'the steps to play, as JSON or YAML (default: answer "Done." to everything)')
    .option("--http <port>", "the port on 127.0.0.1 (default: 0, which picks one)", wholeNumber("--http", 0, 65_535))
    .addOption(new OtherSpelling("--port <port>", "http").argParser(wholeNumber("--port", 0, 65_535)))
    .option("--strict", "answer with the vendor's 400 when its API is sure to refuse the tools of a request")
    .option("--log-file <file>", "append each request, reduced and in full, as a line of JSON")
    .option("--json", "print the address and each reduced request as lines of JSON")
    .action(serveModel);
}

async function serveModel({ script, http, logFile, json, strict }: Flags): Promise<void> {
  if (script && logFile && realPath(resolve(script)) === realPath(resolve(logFile)))
    throw new UserError(`--log-file ${logFile} is the script. Name another file.`);
  const play = playScript(script ? (await readDataFile(script, "the script", scriptSchema)).steps : []);
  const log = logFile ? logFileSink(logFile, { isPrivate: true }) : undefined; // Requests hold tools' results.
  const model = await startModel(async (request, signal) => {
    const { body, ...reduced } = request;
    const { findings = [], refusal } = strict ? review(request) : {};
    const record = { event: "request", v: 1, ts: new Date().toISOString(), ...reduced, ...(strict && { findings }) };
    log?.write(stringifyJson({ ...record, body }));
    if (json) print(stringifyJson(record));
    const reply = refusal ? { error: refusal } : await play(request, signal);
    if (!json) {
      print(plain(`Turn ${request.turn + 1} (${describeRequest(request)}) ${describeReply(reply)}`));
      printFindings(findings);
    }
    return reply;
  }, http);
  onInterrupt((): Promise<number> => model.close().then(() => 0));

  if (json) print(JSON.stringify({ event: "listening", v: 1, url: model.url }));
  else {
    print(`The scripted model is at ${model.url} and takes any key. Ctrl-C stops it.`);
    print(
      `  ANTHROPIC_BASE_URL=${model.url}\n  OPENAI_BASE_URL=${model.url}/v1\n  GOOGLE_GEMINI_BASE_URL=${model.url}`,
    );
  }
  await new Promise(() => {});
}

/** Prints the first finding of each rule, and how many more there are. */
function printFindings(findings: readonly ModelFinding[]): void {
  for (const [{ severity, tool, message, fix, basis }, ...more] of groups(findings, ({ rule }) => rule)) {
    const others = more.length > 0 ? ` (and ${count(more.length)} more)` : "";
    print(plain(`  ${severity}: ${tool}${others}: ${message}`));
    print(`    ${fix} See ${basis}`);
  }
}
