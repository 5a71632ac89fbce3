import type { EndpointSearch, Surroundings } from "./endpoint-search.ts";
import type { Chosen } from "./setting-table.ts";

/** The search that the settings ask for in place of the built-in one, if any. Only then is its code loaded. */
export async function endpointFor(settings: Chosen, surroundings: Surroundings): Promise<EndpointSearch | undefined> {
  if (settings.embeddingsUrl === undefined) return undefined;
  return (await import("./endpoint-search.ts")).openEndpointSearch(settings.embeddingsUrl, settings, surroundings);
}
