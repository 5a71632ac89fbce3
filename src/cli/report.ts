import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { EventHandler, LogFile } from "../events/log-decoder.ts";
import { followLogs, readLogs } from "../events/reader.ts";
import { DEFAULT_STEPS, startAnalysis } from "../report/analysis.ts";
import { liveView } from "../report/live.ts";
import { type OutputOfLogs, outputOfLogs } from "../report/private-output.ts";
import { sinceTime } from "../report/since-time.ts";
import { reportText } from "../report/terminal.ts";
import type { Report } from "../report/types.ts";
import { hideSecrets } from "../secrets/command.ts";
import { stringifyJson } from "../system/exact-number.ts";
import { onInterrupt } from "../system/process/exit.ts";
import { plain, print, printJson, warn } from "../system/terminal/print.ts";
import { UserError } from "../system/user-error.ts";
import { count } from "../system/words.ts";
import { refuseNonLogs, refuseOverwrite } from "./options/log-files.ts";

interface Flags {
  json?: boolean;
  html?: string;
  follow?: boolean;
  run?: string;
  since?: string;
  all?: boolean;
}

export function defineReport(command: Command): void {
  command
    .argument("<log...>", "event logs, or a client's logs with the server's stderr in them; - is stdin")
    .option("--json", "print the report as JSON; with --follow, each event as a line of JSON")
    .option("--html <file>", "also write the report as one page that works offline")
    .option("-f, --follow", "show events as they come, and the report on Ctrl-C")
    .option("--run <id>", "only this run")
    .option("--since <time>", "only what happened since a time (2026-03-01T10:00Z) or an age (10m, 2h, 1d)")
    .option("--all", `cut nothing short, and keep more than the latest ${count(DEFAULT_STEPS)} steps`)
    .action(report);
}

async function report(paths: string[], flags: Flags): Promise<void> {
  refuseOverwrite("--html", flags.html, paths);
  const since = flags.since === undefined ? undefined : sinceTime(flags.since);
  const analysis = startAnalysis({ since, whole: flags.all });
  const live = flags.follow && !flags.json ? liveView({ whole: flags.all }) : undefined;
  const output = outputOfLogs(paths);
  const onEvent: EventHandler = (event) => {
    output.add(event);
    if (flags.run !== undefined && event.run !== flags.run) return;
    analysis.add(event);
    if (!flags.follow || (since !== undefined && (event.ts ?? "") < since)) return;
    if (live) live.add(hideSecrets(event));
    else print(stringifyJson(event));
  };

  async function finish(logs: LogFile[]): Promise<void> {
    live?.close();
    if (live) print();
    if (!flags.follow) refuseNonLogs(logs);
    const result = analysis.report(logs);
    if (result.totals.events === 0 && logs.some(({ events }) => events > 0) && !flags.follow) {
      const filters = [flags.run !== undefined && `of run ${JSON.stringify(flags.run)}`, since && `since ${since}`];
      throw new UserError(`The logs hold no event ${filters.filter(Boolean).join(" ")}.`);
    }
    await show(result, flags, output);
  }

  if (!flags.follow) return finish(await readLogs(paths, onEvent, { gaps: true }));

  const stop = new AbortController();
  const done = followLogs(paths, onEvent, { signal: stop.signal, gaps: true }).then(finish);
  for (const path of paths) if (path !== "-" && !existsSync(path)) warn(`Waiting for ${path} to appear.`);
  process.stdout.once("error", () => stop.abort()); // Nobody is reading any more.
  onInterrupt(() => {
    stop.abort();
    return done.then(
      () => 0,
      () => 2,
    );
  });
  await done;
}

async function show(result: Report, flags: Flags, output: OutputOfLogs): Promise<void> {
  if (flags.html !== undefined) {
    const { reportPage } = await import("../report/html/report-page.ts");
    output.write(flags.html, reportPage(hideSecrets(result), { whole: flags.all }));
  }
  if (flags.json) return flags.follow ? undefined : printJson(result);
  print(reportText(hideSecrets(result), { whole: flags.all }));
  if (flags.html !== undefined) print(`Wrote ${plain(flags.html)}`);
}
