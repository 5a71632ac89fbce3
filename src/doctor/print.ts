import type { ClientConfig } from "../clients/types.ts";
import { printNotes } from "../install/describe.ts";
import { paint, plain, print, type Style } from "../system/terminal/print.ts";
import { type Cell, table } from "../system/terminal/table.ts";
import { clip, plural } from "../system/words.ts";
import type { Diagnosis, ServerReport } from "./diagnose.ts";
import { type ConfigFinding, findingText } from "./finding.ts";

const STATUS_STYLES: Record<ServerReport["status"], Style> = {
  ok: "green",
  broken: "red",
  disabled: "dim",
  unchecked: "yellow",
};

export function printDiagnosis(
  { config, servers, findings, notes }: Diagnosis,
  client: ClientConfig,
  connected: boolean,
): void {
  print(`${client.title}: ${plain(config)}`);
  printNotes(notes);
  if (servers.length > 0)
    print(`\n${servers.some(({ tools }) => tools !== undefined) ? footprintTable(servers) : serverTable(servers)}`);
  const heaviest = servers
    .flatMap(({ name: server, heaviest = [] }) => heaviest.map((tool) => ({ ...tool, server })))
    .sort((a, b) => b.bytes - a.bytes)
    .map(({ name, server, bytes, est_tokens }) => [clip(name, 70), server, bytes, est_tokens]);
  if (heaviest.length > 0) print(`\n${table(["Heaviest tools", "Server", "Bytes", "Tokens as listed"], heaviest)}`);
  if (findings.length > 0) print();
  for (const finding of findings) printFinding(finding);

  const errors = findings.filter(({ severity }) => severity === "error").length;
  const clean =
    servers.length === 0
      ? "This file has no servers."
      : `${paint("green", "OK")}: nothing wrong in ${plural(servers.length, "server")}.`;
  const verdict =
    findings.length === 0 ? clean : `${plural(errors, "error")}, ${plural(findings.length - errors, "warning")}.`;
  const next = connected || servers.length === 0 ? "" : " Add --connect to start each server and weigh its tools.";
  print(`\n${verdict}${next}`);
}

function printFinding(finding: ConfigFinding): void {
  const { severity, basis } = finding;
  const source = basis?.startsWith("reported") ? `\n(${basis})` : "";
  const text = `${findingText(finding)}${source}`
    .split("\n")
    .map(plain)
    .join(`\n${" ".repeat(9)}`);
  print(`${paint(severity === "error" ? "red" : "yellow", severity.padEnd(7))}  ${text}`);
}

function statusCell({ status }: ServerReport): Cell {
  return { text: status, style: STATUS_STYLES[status] };
}

function serverTable(servers: readonly ServerReport[]): string {
  const rows = servers.map((server) => [server.name, statusCell(server), clip(server.target ?? "", 100)]);
  return table(["Server", "Status", "Command or address"], rows);
}

function footprintTable(servers: readonly ServerReport[]): string {
  const isCosted = servers.some(({ up_front_tokens }) => up_front_tokens !== undefined);
  const tokens = isCosted ? (["up_front_tokens", "looked_up_tokens"] as const) : (["est_tokens"] as const);
  const columns = ["tools", "bytes", ...tokens] as const;
  const rows = servers.map((server) => [server.name, statusCell(server), ...columns.map((key) => server[key] ?? "-")]);
  const total = columns.map((key) => servers.reduce((sum, server) => sum + (server[key] ?? 0), 0));
  return table(
    [
      "Server",
      "Status",
      "Tools",
      "Bytes",
      ...(isCosted ? ["Tokens in every request", "Once looked up"] : ["Est. tokens"]),
    ],
    servers.length > 1 ? [...rows, ["Total", "", ...total]] : rows,
  );
}
