/** Says why the tools that never reached the model were lost. */
import { listingFlaws, openingFlaws, pageFlaws } from "../../clients/rules/sdk-listing.ts";
import { isObject } from "../../system/json.ts";
import { clip } from "../../system/words.ts";
import { eraMet, type ListedServer, type ListedTool } from "../../toolset/listed-server.ts";
import type { Difference } from "../../toolset/treatment.ts";
import { deliveryIn } from "../harness/delivery.ts";
import type { Probe } from "../scenario.ts";
import { experimentOn, findCulprits } from "./culprits.ts";
import { metModern, type Part } from "./run-servers.ts";

interface Losses {
  server: ListedServer;
  part: Part<unknown>;
  lost: readonly ListedTool[];
  /** Whether those are all the server's tools. */
  isAll: boolean;
  predicted(tool: ListedTool): Difference[];
}

const dropped = (rule: string, message: string, fix?: string): Difference => ({
  change: "dropped",
  rule,
  path: "",
  message,
  fix,
});

export async function explainLosses(probe: Probe, losses: Losses): Promise<Map<ListedTool, Difference[]>> {
  const { server, part, lost, isAll, predicted } = losses;
  const each = (why: (tool: ListedTool) => Difference[]) => new Map(lost.map((tool) => [tool, why(tool)]));
  const expected = (tool: ListedTool): Difference[] =>
    predicted(tool).filter(({ change, culprit }) => change === "dropped" && culprit === undefined);
  const suspicions = (tool: ListedTool): Difference[] =>
    expected(tool).length > 0 ? expected(tool) : listingFlaws(tool.definition);
  const pages = "events" in part ? deliveryIn(part.events).pages : Number.POSITIVE_INFINITY;
  const isModern = "events" in part && metModern(part.events);
  if (lost.length === 0) return new Map();
  if ("events" in part && part.events.length === 0) {
    const unstarted = dropped(
      "never-started",
      "the client never connected to the server",
      "Try a plainer key for it, of letters, digits, _ and -.",
    );
    return each((tool) => (expected(tool).length > 0 ? expected(tool) : [unstarted]));
  }
  if (pages === 0)
    return each((tool) => (expected(tool).length > 0 ? expected(tool) : [neverListed(server, isModern)]));

  const unfetched = dropped("never-fetched", "never fetched from the server", "List every tool on the first page.");
  const alone = (tool: ListedTool): Difference[] =>
    tool.page >= pages && expected(tool).length === 0 ? [unfetched] : suspicions(tool);
  const fetched = lost.filter(({ page }) => page < pages);
  const hasExited = "exit" in part;
  if (!isAll || (!hasExited && fetched.length === 1 && fetched.flatMap(suspicions).length > 0)) return each(alone);

  const culprits = await findCulprits(experimentOn(probe, server), fetched, suspicions);
  // Codex is told to wait for each server, and so exits where it would otherwise go on without that one.
  const effect = "the client gives up the server's whole listing";
  const [first] = culprits === "server" ? [] : culprits;
  if (culprits === "server" || (!first && hasExited)) {
    const flaws = eraMet(server, isModern)?.pages.flatMap(pageFlaws).slice(0, 1) ?? [];
    const said =
      hasExited && part.exit ? `: ${clip(part.exit.replace(/\s+/g, " "), 300)}` : ", even with only a plain tool in it";
    const found =
      flaws.length > 0
        ? flaws
        : [
            dropped(
              "server-refused",
              effect + said,
              "Check the server's key, its reply to the handshake and the fields around its tools.",
            ),
          ];
    return each((tool) => (expected(tool).length > 0 ? expected(tool) : found));
  }
  if (!first) return each(alone);
  const [{ name }, [flaw]] = first;
  const victim = {
    ...dropped("listing-refused", `${effect}, because of ${name}: ${flaw?.message}`, `Repair ${name}.`),
    culprit: name,
  };
  return each((tool) => {
    const own = culprits.get(tool)?.map((found) => ({
      ...found,
      message: expected(tool).length > 0 ? found.message : `${found.message}, so ${effect}`,
    }));
    const known = predicted(tool).filter(({ culprit }) => culprit === name);
    return own ?? (known.length > 0 ? known : [victim]);
  });
}

function neverListed(server: ListedServer, isModern: boolean): Difference {
  const era = eraMet(server, isModern);
  if (!era)
    return dropped(
      "no-shared-revision",
      "the client does not speak 2026-07-28, the server's only revision",
      "Answer initialize too.",
    );
  const { capabilities } = era.opening;
  if (!isObject(capabilities) || !capabilities.tools) {
    return dropped(
      "no-tools-capability",
      "never asked for, since the server does not declare the tools capability",
      'Add "tools": {} to the server\'s capabilities.',
    );
  }
  const [flaw] = openingFlaws(era.opening);
  if (!flaw) throw new Error(`The client never listed the tools of the server ${server.key}.`);
  return flaw;
}
