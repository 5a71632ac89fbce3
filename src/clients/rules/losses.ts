/** The ways to lose a tool that several clients have in common. */
import { groups } from "../../system/groups.ts";
import { isObject } from "../../system/json.ts";
import { clip } from "../../system/words.ts";
import {
  type EraListed,
  eraMet,
  type ListedServer,
  type ListedTool,
  listedTools,
} from "../../toolset/listed-server.ts";
import type { Difference, Treatment } from "../../toolset/treatment.ts";
import { openingFlaws } from "./sdk-listing.ts";

export function dropped(rule: string, path: string, message: string, fix: string): Difference {
  return { change: "dropped", rule, path, message, fix };
}

export function loseAll(tools: readonly ListedTool[], differences: Difference[]): Treatment[] {
  return tools.map((tool) => ({ tool, differences }));
}

/** Every tool of a server is lost: each culprit for its own flaws, and the others because of the first culprit. */
export function loseToCulprits(
  tools: readonly ListedTool[],
  culprits: ReadonlyMap<ListedTool, Difference[]>,
): Treatment[] {
  const [[first, [flaw] = []] = []] = culprits;
  const culprit = clip(first?.name ?? "", 200);
  const message = `lost with the whole listing, because in ${culprit}, ${flaw?.message}`;
  const innocent = [{ ...dropped("listing-refused", "", message, `Repair ${culprit}.`), culprit: first?.name }];
  return tools.map((tool) => ({
    tool,
    differences:
      culprits.get(tool)?.map((own) => ({ ...own, message: `${own.message}, so the whole listing is refused` })) ??
      innocent,
  }));
}

/** Treats the tools of a server that a client on the TypeScript SDK gets as far as listing. */
export function onceConnected(
  server: ListedServer,
  speaksModern: boolean,
  treat: (tools: ListedTool[], era: EraListed) => Treatment[],
): Treatment[] {
  const tools = listedTools(server, speaksModern);
  const era = eraMet(server, speaksModern);
  if (!era) {
    const message = "the server speaks only 2026-07-28, which the client does not";
    return loseAll(tools, [dropped("no-common-protocol", "", message, "Answer initialize too, with 2025-11-25.")]);
  }
  const { capabilities } = era.opening;
  if (isObject(capabilities) && capabilities.tools === undefined) {
    const message = "never listed, because the server does not declare the tools capability";
    return loseAll(tools, [dropped("no-tools-capability", "", message, 'Add "tools": {} to its capabilities.')]);
  }
  const flaws = openingFlaws(era.opening);
  return flaws.length > 0 ? loseAll(tools, flaws) : treat(tools, era);
}

/** Of the tools that the model would see under one name, only one is kept. */
export function settleCollisions(treatments: readonly Treatment[], kept: "first" | "last"): Treatment[] {
  const losers = new Map<Treatment, Treatment>();
  const visible = treatments.filter(({ shown }) => shown);
  for (const rivals of groups(visible, ({ shown }) => shown?.name ?? "")) {
    const winner = kept === "first" ? rivals[0] : (rivals.at(-1) ?? rivals[0]);
    for (const rival of rivals) if (rival !== winner) losers.set(rival, lostTo(winner, rival.tool));
  }
  return treatments.map((treatment) => losers.get(treatment) ?? treatment);
}

function lostTo({ tool: winner, shown }: Treatment, tool: ListedTool): Treatment {
  const other = clip(winner.name, 200) + (winner.server === tool.server ? "" : ` of the server ${winner.server.key}`);
  const message =
    winner.server === tool.server && winner.name === tool.name
      ? "the server lists another tool of the same name, which takes its place"
      : `its name becomes ${clip(shown?.name ?? "", 200)}, as does that of ${other}, which takes its place`;
  return { tool, differences: [dropped("name-collision", "/name", message, "Rename one of the two tools.")] };
}

/** The 1.x SDK refuses to call a tool that must run as a task, unless its caller asks for one. */
export function taskRefusal({ definition: { execution } }: ListedTool): Difference[] {
  if (!isObject(execution) || execution.taskSupport !== "required") return [];
  const message = 'execution.taskSupport is "required", and the client refuses the call because it never starts a task';
  const fix = 'Make it "optional", and answer a plain call too.';
  return [{ change: "uncallable", rule: "task-required", path: "/execution/taskSupport", message, fix }];
}
