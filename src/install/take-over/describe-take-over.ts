import type { ClientConfig } from "../../clients/types.ts";
import { hideSecrets } from "../../secrets/command.ts";
import { groups } from "../../system/groups.ts";
import { plain, print } from "../../system/terminal/print.ts";
import { count, plural, series } from "../../system/words.ts";
import { CALL_READ_TOOL, CALL_TOOL } from "../../toolset/names.ts";
import type { Costs } from "./check-front.ts";
import type { PlannedFront } from "./plan-front.ts";
import type { TakeOverPlan } from "./plan-take-over.ts";

/** By the path of each front's private file. */
export type CostsByFront = ReadonlyMap<string, Costs>;

/** What `--json` says of a take-over, beside what it says of any change. */
export function takeOverJson({ fronts, left }: TakeOverPlan, costs: CostsByFront): object {
  return {
    fronts: fronts.map(({ front, file, carried: { deny, direct, pin }, rules }) => ({
      name: front.takenOver.name,
      project: front.takenOver.project ?? null,
      file,
      servers: Object.keys(front.mcpServers),
      deny,
      direct,
      pin,
      rules,
      context: costs.get(file),
    })),
    left: hideSecrets(left),
  };
}

export function printTakeOver({ config, fronts, left }: TakeOverPlan, costs: CostsByFront): void {
  const { client, path } = config.next.target;
  const line = (label: string, text: string): void => print(`  ${label}: ${plain(text)}`);
  const list = (label: string, names: readonly string[]): void =>
    void (names.length > 0 && line(label, series(names, "and")));
  print(`${client.title}: ${plain(path)}`);
  for (const { front, file, carried, rules } of fronts) {
    const { name, project, options } = front.takenOver;
    list(`Behind ${name}${project === undefined ? "" : ` in ${plain(project)}`}`, Object.keys(front.mcpServers));
    line("  Kept in", file);
    list("  Denied, as before", carried.deny);
    if (options.deny) line("  Denied by --deny", options.deny);
    if (options.direct) line("  Listed by --direct", options.direct);
    list("  Listed by name, to keep their rules", [...carried.direct, ...carried.pin]);
    for (const added of groups(rules, (rule) => rule.file)) {
      list(
        `  Rules in ${plain(added[0].file)}`,
        added.map(({ tool, decision }) => `${decision} ${tool}`),
      );
    }
    const cost = costs.get(file);
    if (cost) line("  In every request", `${costText(cost.before)} before, ${costText(cost.after)} after`);
  }
  for (const { server, reason } of left) line(`Left in place, ${plain(server)}`, hideSecrets(reason));
  if (config.backup) line("Backup", config.backup);
}

export function takeOverNotes(planned: PlannedFront, client: ClientConfig, costs: Costs | undefined): string[] {
  const { carried, front } = planned;
  const { name } = front.takenOver;
  const notes = [
    costs && gainNote(costs, client),
    carried.asksAnew > 0 &&
      `${client.title} will ask about ${plural(carried.asksAnew, "tool")} that ran unasked, since ${CALL_TOOL} and ${CALL_READ_TOOL} also reach tools that did not. --pin lists a tool by name, with the rule that it had.`,
    carried.asksForReads &&
      !front.takenOver.allowReads &&
      `To let read-only tools run unasked, allow ${CALL_READ_TOOL} of ${name} in ${client.title}${carried.rules.size > 0 ? ", or run this again with --allow-reads" : ""}.`,
  ];
  return [...notes.filter((note) => typeof note === "string"), ...planned.notes];
}

function costText({ tools, up_front_tokens }: Costs["before"]): string {
  return `about ${count(up_front_tokens)} tokens for ${plural(tools, "tool")}`;
}

function gainNote({ before, after }: Costs, { title }: ClientConfig): string | undefined {
  if (before.looked_up_tokens > 2 * before.up_front_tokens) {
    return `${title} already defers definitions: it loads these, about ${count(before.looked_up_tokens)} tokens in all, only when the model looks them up. There is little context to gain${after.up_front_tokens > before.up_front_tokens ? ", and the front costs more up front" : ""}.`;
  }
  return after.up_front_tokens >= before.up_front_tokens
    ? "The front costs no less context than these servers did."
    : undefined;
}
