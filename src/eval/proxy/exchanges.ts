/** Turns what passed the proxy into the exchanges of a trace. */
import { fullName } from "../../model/calls.ts";
import { toCall } from "../../model/replies/draft.ts";
import type { ModelRequest } from "../../model/types.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { canonical } from "../../system/json.ts";
import { estimatedTokens } from "../../toolset/footprint.ts";
import { digestOf, type Served } from "../served.ts";
import type { Exchange, Offer, Usage } from "../trace.ts";
import type { Fence } from "./own-tools.ts";
import type { Passage } from "./proxy.ts";

export interface Viewer {
  served: Served;
  fence: Fence;
  /** The run's home folder, which is new each time. */
  home: string;
  hide<T>(value: T): T;
}

export function exchangesOf(passages: readonly Passage[], viewer: Viewer): Exchange[] {
  // A client that has lost every tool offers none, so its conversation looks like a side request.
  const toolless = passages.every(({ isSide }) => isSide)
    ? passages.toSorted((a, b) => b.length - a.length)[0]
    : undefined;
  let offered = "";
  return passages.map((passage) => {
    const rest = { results: resultsOf(passage, viewer), ...outcomeOf(passage, viewer), usage: usageOfPassage(passage) };
    if (passage.isSide && passage !== toolless) return { side: true, ...rest };
    const [before, offer] = [offered, offerOf(passage.request, viewer)];
    offered = canonical(offer);
    return { ...(offered !== before && { offer }), ...rest };
  });
}

export function offerOf(request: ModelRequest, { served, fence }: Viewer): Offer {
  const isServers = fence.isServers(request);
  const { finder } = request;
  return {
    tools: request.tools
      .filter((tool) => isServers(fullName(tool)))
      .map((tool) => ({
        name: served.nameOf(fullName(tool), tool.description) ?? tool.name,
        digest: digestOf([tool.description, tool.schema]),
      })),
    deferred: request.deferred.filter(isServers).flatMap((name) => served.nameOf(name) ?? []),
    ...(finder && { finder }),
  };
}

/** Without what differs from one run to the next, so that a replay can be compared with its recording. */
export function resultsOf({ results }: Pick<Passage, "results">, { home, hide }: Viewer): Exchange["results"] {
  return results.map(({ id, text, isError }) => ({
    id,
    text: hide(text)
      .replaceAll(home, "~")
      .replace(/^Wall time:? [\d.]+ seconds\n/m, "")
      .replace(/\n{0,2}<system-reminder>.{0,4000}?<\/system-reminder>\n?/gs, ""),
    is_error: isError,
  }));
}

function outcomeOf({ draft, refusal }: Passage, { hide }: Viewer): Pick<Exchange, "reply" | "failure"> {
  if (!draft) return { failure: refusal ?? { status: 0, message: "no reply came" } };
  const calls = [...draft.calls.values()].map((call) => ({ ...hide(toCall(call)), id: call.id }));
  const reply = { text: hide(draft.text), calls, ...(draft.stoppedBy && { stopped_by: draft.stoppedBy }) };
  const message = draft.error ?? (draft.isDone ? undefined : "the reply broke off, or is not of this API");
  return { reply, ...(message !== undefined && { failure: { status: 200, message: hide(message) } }) };
}

/** What the provider counted. Where it gave no count, ours is characters over 4. A refused request costs nothing. */
export function usageOfPassage({ draft, length }: Passage): Usage {
  if (!draft) return { input: 0, output: 0 };
  const { input, output } = draft.usage;
  if (input !== undefined) return { input, output: output ?? 0 };
  const said = draft.text + [...draft.calls.values()].map(({ name, input }) => name + stringifyJson(input)).join("");
  return { input: estimatedTokens({ length }), output: output ?? estimatedTokens(said), estimated: true };
}
