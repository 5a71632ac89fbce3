import { groups } from "../../system/groups.ts";
import { isObject } from "../../system/json.ts";
import { count } from "../../system/words.ts";
import type { EraListed, ListedTool } from "../../toolset/listed-server.ts";
import type { Difference, Treatment } from "../../toolset/treatment.ts";
import type { ToolRules } from "../types.ts";
import { dropped, loseAll, loseToCulprits, onceConnected, settleCollisions, taskRefusal } from "./losses.ts";
import { compileFailure } from "./output-schema.ts";
import { parsedCopy, parsedInput } from "./parsed-copy.ts";
import { listingFlaws, pageFlaws } from "./sdk-listing.ts";

const MOST_PAGES = 1000;

/** With an OpenAI-compatible provider. It rewrites schemas further for OpenAI's own, for Gemini and for Kimi. */
export const opencodeRules: ToolRules = {
  basis: { kind: "measured", source: "opencode 1.19.5" },
  api: "chat",
  speaksModern: false,
  ownTools: 10,
  declares: ["roots"],
  instructionsKept: Number.POSITIVE_INFINITY,
  treat: (servers) =>
    settleCollisions(
      servers.flatMap((server) => onceConnected(server, false, treatListing)),
      "last",
    ),
};

interface PageRead {
  culprits: [ListedTool, Difference[]][];
  /** The tools whose `execution` the SDK took note of. */
  noted: ListedTool[];
}

function treatListing(tools: ListedTool[], { pages }: EraListed): Treatment[] {
  if (pages.length > MOST_PAGES) {
    const message = `the client gives up on a listing of more than ${count(MOST_PAGES)} pages`;
    return loseAll(tools, [dropped("page-cap", "", message, "Put more tools on each page.")]);
  }
  const flaws = pages.map(pageFlaws).find((found) => found.length > 0);
  if (flaws) return loseAll(tools, flaws);
  if (pages.at(-1)?.nextCursor === "") {
    const message =
      'the listing ends with "nextCursor": "", which the client asks for, and it gives up when that comes again';
    return loseAll(tools, [dropped("empty-cursor", "", message, "Leave nextCursor out of the last page.")]);
  }
  const read = groups(tools, ({ page }) => String(page)).map(readPage);
  const culprits = new Map(read.flatMap((page) => page.culprits));
  if (culprits.size > 0) return loseToCulprits(tools, culprits);
  const noted = new Set(read.flatMap((page) => page.noted));
  return tools.map((tool) => treatTool(tool, noted.has(tool) ? taskRefusal(tool) : []));
}

/**
 * The SDK parses a page, then compiles each `outputSchema` in turn. If the error names `outputSchema` or a reference,
 * opencode asks for the page again and ignores every `outputSchema` on it. Any other error loses the server.
 */
function readPage(tools: ListedTool[]): PageRead {
  const checked = tools.map((tool) => ({ tool, flaws: listingFlaws(tool.definition) }));
  if (checked.some(({ flaws }) => flaws.length > 0)) {
    const culprits = checked.flatMap(({ tool, flaws }): PageRead["culprits"] => {
      const fatal = flaws.filter(({ path }) => !path.startsWith("/outputSchema"));
      return fatal.length > 0 ? [[tool, fatal]] : [];
    });
    return { culprits, noted: [] };
  }
  const failures = tools.flatMap((tool, at) => {
    const { outputSchema } = tool.definition;
    const failure = isObject(outputSchema) && compileFailure(outputSchema, "draft-07");
    return failure ? { tool, at, ...failure } : [];
  });
  const [first] = failures;
  if (!first || first.isOfReference) return { culprits: [], noted: tools.slice(0, first?.at) };
  const fatal = failures.filter(({ isOfReference }) => !isOfReference);
  return { culprits: fatal.map(({ tool, difference }) => [tool, [difference]]), noted: [] };
}

function treatTool(tool: ListedTool, differences: Difference[]): Treatment {
  const name = `${tool.server.key}_${tool.name}`.replace(/[^\w-]/g, "_");
  const input = parsedInput(tool.definition);
  const schema = parsedCopy({ ...input, properties: input.properties ?? {}, additionalProperties: false });
  const description = String(tool.definition.description ?? "");
  return { tool, shown: { name, description, schema, via: "prompt" }, differences };
}
