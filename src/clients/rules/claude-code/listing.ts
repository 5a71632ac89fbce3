/** Which tools of a listing get past Claude Code's parser, which forgives nulls and leaves out a bad tool alone. */
import { isWholeNumber } from "../../../system/exact-number.ts";
import { groups } from "../../../system/groups.ts";
import { isObject, type JsonObject } from "../../../system/json.ts";
import type { EraListed, ListedTool } from "../../../toolset/listed-server.ts";
import type { Difference, Treatment } from "../../../toolset/treatment.ts";
import { dropped, loseAll, loseToCulprits } from "../losses.ts";
import { listingFlaws, ofServer, pageFlaws, wrongValue } from "../sdk-listing.ts";

/** Past this many pages it keeps what it has in the handshake era, and nothing in 2026-07-28. */
const MOST_PAGES = { handshake: 20, modern: 64 };

/** The paths at which it lets the protocol's schema be broken. */
const UNCHECKED = {
  handshake: /^\/(outputSchema\/|inputSchema\/properties\/)/,
  modern: /^\/(outputSchema\/|inputSchema\/(properties|required)|execution)/,
};

/** Gives `treat` each tool that it accepts, with the definition as it holds it. */
export function readListing(
  tools: ListedTool[],
  listed: EraListed,
  treat: (tool: ListedTool, definition: JsonObject, isModern: boolean) => Treatment,
): Treatment[] {
  const isModern = listed === tools[0]?.server.modern;
  const most = MOST_PAGES[isModern ? "modern" : "handshake"];
  const overCap = (message: string): Difference[] => [dropped("page-cap", "", message, "Put more tools on each page.")];
  if (isModern && listed.pages.length > most) {
    return loseAll(tools, overCap(`the client gives up on a listing of more than ${most} pages`));
  }
  const pages = listed.pages.slice(0, most);
  const flaws = pages.map((page) => envelopeFlaws(page, isModern)).find((found) => found.length > 0);
  if (flaws) return loseAll(tools, flaws);

  const fetched = tools
    .filter(({ page }) => page < most)
    .map((tool) => {
      const definition = forgiven(tool.definition);
      return { tool, definition, flaws: toolFlaws(definition, isModern) };
    });
  // A page on which no tool is valid fails the whole listing.
  const failed = groups(fetched, ({ tool }) => String(tool.page)).filter((page) =>
    page.every(({ flaws }) => flaws.length > 0),
  );
  if (failed.length > 0) return loseToCulprits(tools, new Map(failed.flat().map(({ tool, flaws }) => [tool, flaws])));
  return [
    ...fetched.map(({ tool, definition, flaws }) =>
      flaws.length > 0 ? { tool, differences: flaws } : treat(tool, definition, isModern),
    ),
    ...loseAll(tools.slice(fetched.length), overCap(`never fetched: the client stops after ${most} pages of tools`)),
  ];
}

function withoutNulls(object: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== null));
}

/** A null counts as absent in a definition and in the objects directly inside it, but no deeper. */
function forgiven(sent: JsonObject): JsonObject {
  const clean = (value: unknown): unknown => (isObject(value) ? withoutNulls(value) : value);
  const definition = withoutNulls(sent);
  for (const key of ["inputSchema", "outputSchema", "annotations", "execution"])
    definition[key] = clean(definition[key]);
  if (Array.isArray(definition.icons)) definition.icons = definition.icons.map(clean);
  return definition;
}

function toolFlaws(definition: JsonObject, isModern: boolean): Difference[] {
  const dialectFlaws = (isModern ? ["inputSchema", "outputSchema"] : ["outputSchema"]).flatMap((key) => {
    const schema = definition[key];
    if (!isObject(schema) || schema.$schema === undefined || typeof schema.$schema === "string") return [];
    return wrongValue(schema.$schema, [key, "$schema"], "a string");
  });
  const unchecked = UNCHECKED[isModern ? "modern" : "handshake"];
  return [...listingFlaws(definition).filter(({ path }) => !unchecked.test(path)), ...dialectFlaws];
}

function envelopeFlaws(page: JsonObject, isModern: boolean): Difference[] {
  const flaws = pageFlaws({ ...page, nextCursor: page.nextCursor ?? undefined });
  if (!isModern) return flaws;
  const { resultType = "complete", ttlMs = 0, cacheScope = "private" } = page;
  const modernFlaws = [
    ...(resultType === "complete" ? [] : wrongValue(resultType, ["resultType"], '"complete"')),
    ...(isWholeNumber(ttlMs) && Number(ttlMs) >= 0 ? [] : wrongValue(ttlMs, ["ttlMs"], "a whole number from 0 up")),
    ...(cacheScope === "private" || cacheScope === "public"
      ? []
      : wrongValue(cacheScope, ["cacheScope"], '"public" or "private"')),
  ];
  return [...flaws, ...modernFlaws.map((flaw) => ofServer("in the listing", flaw))];
}
