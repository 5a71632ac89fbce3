/** The most pages and tools that the client takes, found by bisection. */

import { count, plural } from "../../system/words.ts";
import { HANDSHAKE_PROTOCOLS, MODERN_PROTOCOL } from "../../toolset/protocols.ts";
import { measureReach } from "../harness/delivery.ts";
import { NeverReached } from "../harness/trial.ts";
import type { Scenario } from "../scenario.ts";
import { info } from "../scenario.ts";

const MOST_PAGES = 256;

const pageCap: Scenario = {
  name: "page_cap",
  question: "How many pages will the client fetch, up to 256, in each protocol era?",
  group: "slow",
  async run(probe) {
    const caps: Record<string, Cap> = {};
    for (const protocol of [undefined, [...HANDSHAKE_PROTOCOLS]]) {
      let agreed = "";
      const cap = await findCap(MOST_PAGES, async (tools) => {
        const reach = await measureReach(probe, { tools, pageSize: 1, ...(protocol && { protocol }) });
        agreed = reach.protocol ?? agreed;
        return reach.reachable;
      });
      caps[agreed] = cap;
      if (agreed !== MODERN_PROTOCOL) break;
    }
    const lines = Object.entries(caps).map(([protocol, found]) =>
      found.cap === null
        ? `${protocol}: none up to ${MOST_PAGES} pages`
        : `${protocol}: ${plural(found.cap, "page")}, then ${describeBeyond(found)}`,
    );
    return info(lines.join("; "), caps);
  },
};

const MOST_TOOLS = 4096;

const toolCap: Scenario = {
  name: "tool_cap",
  question: "How many tools on one page, up to 4,096, reach the model?",
  group: "slow",
  async run(probe) {
    const found = await findCap(
      MOST_TOOLS,
      async (tools) => (await measureReach(probe, { tools, pageSize: "all" })).reachable,
    );
    const summary =
      found.cap === null
        ? `None up to ${count(MOST_TOOLS)} tools`
        : `${plural(found.cap, "tool")}, then ${describeBeyond(found)}`;
    return info(summary, { ...found });
  },
};

interface Cap {
  /** The largest size that gets through whole, or null when even the largest tried does. */
  cap: number | null;
  /** How many get through at one past the cap; `refused` when the client does not go on to the model. */
  beyond: number | "refused" | null;
}

/** Finds the largest size, up to `most`, of which all gets through. `reach` says how much of a size does. */
async function findCap(most: number, reach: (size: number) => Promise<number>): Promise<Cap> {
  const attempt = (size: number): Promise<number | "refused"> =>
    reach(size).catch((error: unknown) => (error instanceof NeverReached ? "refused" : Promise.reject(error)));
  let beyond = await attempt(most);
  if (beyond === most) return { cap: null, beyond: null };
  if ((await reach(1)) !== 1) throw new Error("Not even a listing of one tool reaches the model.");
  let [good, bad] = [1, most];
  // If the client kept only the start of the listing, its length is probably the cap, so that is tried first.
  const hints = typeof beyond === "number" ? [beyond, beyond + 1] : [];
  while (bad - good > 1) {
    const size = hints.find((hint) => hint > good && hint < bad) ?? Math.floor((good + bad) / 2);
    const reached = await attempt(size);
    if (reached === size) good = size;
    else [bad, beyond] = [size, reached];
  }
  return { cap: good, beyond };
}

function describeBeyond({ beyond }: Cap): string {
  if (beyond === "refused") return "the client will not start";
  return beyond === 0 ? "every tool is lost" : "the rest is lost";
}

export const CAPS_SCENARIOS = [pageCap, toolCap];
