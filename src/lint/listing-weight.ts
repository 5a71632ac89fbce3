import { reportedNames } from "../fates/fate.ts";
import { groups } from "../system/groups.ts";
import { footprintOf } from "../toolset/footprint.ts";
import { type ListedServer, listedTools } from "../toolset/listed-server.ts";
import { deadWeight, repeatedAcrossTools } from "./dead-weight.ts";
import { EVERY, type Finding } from "./finding.ts";

/** A server as it lists itself, whatever a client makes of it. */
export interface ServerWeight {
  key: string;
  tools: number;
  /** The size of its definitions as one compact JSON array. */
  bytes: number;
  dead_bytes: number;
  /** The parts of `dead_bytes`, heaviest first. */
  dead_weight: { rule: string; findings: number; bytes: number }[];
  failure?: string;
}

/** The size of each listing, with a note for each part of it that says nothing. */
export function weighListings(servers: readonly ListedServer[]): { weights: ServerWeight[]; notes: Finding[] } {
  const listings = servers.map((server) => ({ server, tools: listedTools(server, true) }));
  const names = reportedNames(listings.flatMap(({ tools }) => tools)).values();
  const notes: Finding[] = [];
  const weights = listings.map(({ server: { key, failure }, tools }): ServerWeight => {
    const reported = tools.map(({ name }) => names.next().value ?? name);
    const definitions = tools.map(({ definition }) => definition);
    const dead = definitions
      .flatMap((definition, at) => deadWeight(definition).map((part) => ({ ...part, at })))
      .concat(repeatedAcrossTools(definitions))
      .map((part) => ({ ...part, tool: reported[part.at] ?? EVERY }));
    for (const { rule, tool, path, message, fix } of dead) {
      const place = { client: EVERY, server: key, tool, path };
      notes.push({ rule, severity: "note", ...place, message, fix, basis: BASIS, change: null, culprit: null });
    }
    return {
      key,
      tools: tools.length,
      bytes: tools.length > 0 ? footprintOf(definitions).bytes : 0,
      dead_bytes: bytesIn(dead),
      dead_weight: groups(dead, ({ rule }) => rule)
        .map((parts) => ({
          rule: parts[0].rule,
          findings: parts.length,
          bytes: bytesIn(parts),
        }))
        .sort((a, b) => b.bytes - a.bytes),
      failure,
    };
  });
  return { weights, notes };
}

const BASIS = "observed: the definition as the server sent it";

function bytesIn(parts: readonly { bytes: number }[]): number {
  return parts.reduce((total, { bytes }) => total + bytes, 0);
}
