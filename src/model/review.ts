import { fullName } from "./calls.ts";
import { type Breach, checkRequest, describeBreach, isSure, refusalFor } from "./rules/check.ts";
import type { ModelRequest, Refusal } from "./types.ts";

/** A vendor's rule that a tool of a request breaks. */
export interface ModelFinding {
  rule: string;
  severity: "error" | "warning";
  tool: string;
  message: string;
  fix: string;
  basis: string;
}

/** What a strict model makes of a request: every rule that it breaks, and the vendor's 400 if one of them is sure. */
export function review(request: ModelRequest): { findings: ModelFinding[]; refusal?: Refusal } {
  const breaches = checkRequest(request);
  const refused = breaches.find(isSure);
  return { findings: breaches.map(asFinding), refusal: refused && refusalFor(refused) };
}

function asFinding(breach: Breach): ModelFinding {
  const { rule, tool } = breach;
  const severity = isSure(breach) ? "error" : "warning";
  return {
    rule: rule.id,
    severity,
    tool: fullName(tool),
    message: describeBreach(breach),
    fix: rule.fix,
    basis: rule.source,
  };
}
