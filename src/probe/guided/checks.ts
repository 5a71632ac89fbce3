/** With a real model, a scenario is judged from the server's log, and from the tokens that the model sends back. */

import type { LogEvent } from "../../events/log-event.ts";
import { answering, callsTo, type MockTool, mockTool, token } from "../harness/canary.ts";
import { type Judgement, judged, unjudged } from "../scenario.ts";

export interface Observed {
  events: readonly LogEvent[];
  /** Whether the model sent this token back. */
  reported(token: string): boolean;
}

/** A scenario's share of the one server and the one prompt of a guided probe. */
export interface GuidedCheck {
  tools?: MockTool[];
  instructions?: string;
  /** Its line of the prompt. */
  step?: string;
  /** It is judged from the server's log alone, so it counts even when the model did nothing. */
  wireOnly?: true;
  /** Its tool makes some clients drop the whole server, so it runs only when the user names it. */
  risky?: true;
  judge(observed: Observed): Judgement;
}

/** The one tool on the second page. */
export const LAST_PAGE_TOOL = "canary_last_page";

export function notTried(tool: string): Judgement {
  return unjudged("skipped", `The model did not call ${tool}`);
}

/** Checks that a tool with an awkward name can be called. */
export function callableCheck(toolName: string): GuidedCheck {
  return {
    risky: true,
    tools: [answering(toolName).tool],
    step: `Call ${toolName}, under whatever name you see it.`,
    judge({ events }) {
      const called = callsTo(events, toolName).length > 0;
      return judged(called, "Callable", "Never called, though the control tool was", { called });
    },
  };
}

/** Checks that the model saw a token which `parts` puts in the instructions or in a description. */
export function definitionCheck(parts: (token: string) => Partial<GuidedCheck>): GuidedCheck {
  const word = token();
  const own = parts(word);
  return {
    ...own,
    judge({ events, reported }) {
      const [tool] = own.tools ?? [];
      if (tool && !reported(word) && callsTo(events, tool.name).length === 0) return notTried(tool.name);
      return judged(reported(word), "Its token came back", "Its token did not come back", { reported: reported(word) });
    },
  };
}

/** Checks which parts of a result the model saw. `makeResult` gets a different token for each part. */
export function resultCheck(
  toolName: string,
  parts: readonly string[],
  makeResult: (...tokens: string[]) => object,
): GuidedCheck {
  const tokens = parts.map(token);
  return {
    tools: [mockTool(toolName, { response: { result: makeResult(...tokens) } })],
    step: `Call ${toolName}.`,
    judge({ events, reported }) {
      if (callsTo(events, toolName).length === 0) return notTried(toolName);
      const came = Object.fromEntries(parts.map((part, at) => [part, reported(tokens[at] ?? "")]));
      const lost = parts.filter((part) => !came[part]);
      return judged(lost.length === 0, "Every token came back", `No token came back from: ${lost.join(", ")}`, came);
    },
  };
}
