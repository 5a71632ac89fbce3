/** What has come loose since a take-over. It plans one afresh, with the tools that were seen then, and starts nothing. */
import type { ConfigTarget } from "../../clients/known.ts";
import { isEqual } from "../../match/match.ts";
import { series } from "../../system/words.ts";
import { commandLine } from "../describe.ts";
import { frontFileOf } from "../ours.ts";
import { generationsOf, toolsSeen } from "./generations.ts";
import { listIn } from "./give-back.ts";
import { planTakeOver } from "./plan-take-over.ts";

export interface Drift {
  /** The servers of a front whose entry is gone. Otherwise the front is behind the client's settings. */
  isStranded?: boolean;
  message: string;
}

export function driftOf(target: ConfigTarget): Drift[] {
  const generations = generationsOf(target.path);
  const [newest] = generations;
  if (!newest?.undo) return [];
  const { undo } = newest;
  const { config, earlier, fronts, left } = planTakeOver(
    { target, options: {}, servers: [], force: true },
    ({ project, key }) => ({
      listing: { protocol: "", opening: {}, pages: [{ tools: toolsSeen(undo, project, key) }] },
    }),
    generations,
  );
  const where = ["--client", target.client.name, "--client-config", target.path];
  const again = commandLine("install", "--take-over", ...where);

  const stranded = earlier.fronts.flatMap(({ file, front: { takenOver, mcpServers } }): Drift[] => {
    const { servers } = listIn(target, config.file.config.text, takenOver.project);
    const missing = Object.keys(mcpServers).filter((key) => !servers.has(key));
    if (missing.length === 0 || [...servers.values()].some((entry) => frontFileOf(entry) === file)) return [];
    const message = `The entry ${takenOver.name} is gone, and with it ${series(missing, "and")}, which it stood in for. To get them back: ${commandLine("uninstall", ...where)}`;
    return [{ isStranded: true, message }];
  });
  if (stranded.length > 0 || earlier.live?.number !== newest.number) return stranded;

  const uncarried = fronts.flatMap(({ front: { takenOver } }) => {
    const was = earlier.fronts.find(({ front }) => front.takenOver.project === takenOver.project)?.front.takenOver;
    return (["deny", "direct"] as const).flatMap((kind) =>
      takenOver.carried[kind].filter((pattern) => !was?.carried[kind].includes(pattern)),
    );
  });
  // What a project allows is carried only from inside it, so only the first file's rules are the same from every folder.
  const additions = fronts.flatMap((front) => front.additions);
  const outdated = undo.additions.find(
    (old) => old.file === undo.additions[0]?.file && !additions.some((addition) => isEqual(addition, old)),
  );
  const messages = left.map(
    ({ server, reason }) => `${server} should no longer be behind the front. ${reason} To give it back: ${again}`,
  );
  if (uncarried.length > 0) {
    messages.push(
      `The rules for ${series(uncarried, "and")} have not been carried over, so the front withholds ${uncarried.length === 1 ? "it" : "them"} where they hold. To carry them over: ${again}`,
    );
  } else if (outdated && left.length === 0) {
    messages.push(`The rules that were added to ${outdated.file} no longer follow from yours. To renew them: ${again}`);
  }
  return messages.map((message) => ({ message }));
}
