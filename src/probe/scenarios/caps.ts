/** The most pages and tools that the client takes, found by bisection. */

import { type Breach, checkRequest } from "../../model/rules/check.ts";
import { TOOL_COUNT } from "../../model/rules/rule.ts";
import type { ModelRequest } from "../../model/types.ts";
import { count, plural } from "../../system/words.ts";
import { HANDSHAKE_PROTOCOLS, MODERN_PROTOCOL } from "../../toolset/protocols.ts";
import { measureReach } from "../harness/delivery.ts";
import { NeverReached } from "../harness/trial.ts";
import type { Scenario } from "../scenario.ts";
import { info } from "../scenario.ts";
import { citeBreach, watched } from "./vendor-rules.ts";

const MOST_PAGES = 256;

const pageCap: Scenario = {
  name: "page_cap",
  question: "How many pages will the client fetch, up to 256, in each protocol era?",
  group: "slow",
  async run(probe) {
    const caps: Record<string, Cap & { counts?: "tools" }> = {};
    for (const protocol of [undefined, [...HANDSHAKE_PROTOCOLS]]) {
      let agreed = "";
      const reachable = async (tools: number, pageSize = 1): Promise<number> => {
        const reach = await measureReach(probe, { tools, pageSize, ...(protocol && { protocol }) });
        agreed = reach.protocol ?? agreed;
        return reach.reachable;
      };
      const cap = await findCap(MOST_PAGES, reachable);
      // With one tool a page, a limit on tools looks like one on pages. Fuller pages tell them apart.
      const { cap: pages, beyond } = cap;
      const fuller = pages && beyond === pages && (await reachable(2 * pages, 2));
      caps[agreed] = { ...cap, ...(fuller && fuller < 2 * pages && { counts: "tools" }) };
      if (agreed !== MODERN_PROTOCOL) break;
    }
    const lines = Object.entries(caps).map(([protocol, found]) =>
      found.cap === null
        ? `${protocol}: none up to ${MOST_PAGES} pages`
        : `${protocol}: ${found.counts ? `pages until it has ${plural(found.cap, "tool")}` : plural(found.cap, "page")}, then ${describeBeyond(found)}`,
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
    let limit: { cap: number; breach: Breach } | undefined;
    const found = await findCap(MOST_TOOLS, async (tools) => {
      let excess: Breach[] = [];
      const watching = watched(probe, (requests) => {
        excess = requests.map(excessIn).find(({ length }) => length > 0) ?? [];
      });
      const { reachable } = await measureReach(watching, { tools, pageSize: "all" });
      if (excess[0]) limit ??= { cap: Math.max(0, reachable - excess.length), breach: excess[0] };
      return reachable;
    });
    const client_cap = found.cap;
    if (limit) {
      const summary = `${plural(limit.cap, "tool")}, then refused: ${citeBreach(limit.breach)}`;
      return info(summary, { cap: limit.cap, beyond: 0, limited_by: "api", client_cap });
    }
    if (client_cap === null) {
      return info(`None up to ${count(MOST_TOOLS)} tools`, { ...found, limited_by: null, client_cap });
    }
    const summary = `${plural(client_cap, "tool")}, then ${describeBeyond(found)}`;
    return info(summary, { ...found, limited_by: "client", client_cap });
  },
};

/** A breach for each tool of a request past the most that its API takes. */
function excessIn(request: ModelRequest): Breach[] {
  return checkRequest(request).filter(({ rule }) => rule.id === TOOL_COUNT);
}

interface Cap {
  /** The largest size that gets through whole, or null when even the largest tried does. */
  cap: number | null;
  /** How many get through at one past the cap; `refused` when the client does not go on to the model. */
  beyond: number | "refused" | null;
}

/** Finds the largest size, up to `most`, of which all gets through. `reach` says how much of a size does. */
async function findCap(most: number, reach: (size: number) => Promise<number>): Promise<Cap> {
  const attempt = (size: number): Promise<number | "refused"> =>
    reach(size).catch((error: unknown) =>
      error instanceof NeverReached && error.ownExit ? "refused" : Promise.reject(error),
    );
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
