/** https://docs.oasis-open.org/sarif/sarif/v2.1.0/sarif-v2.1.0.html, kept to what GitHub code scanning takes. */
import { createHash } from "node:crypto";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { groups } from "../../system/groups.ts";
import type { JsonObject } from "../../system/json.ts";
import { VERSION } from "../../system/self.ts";
import { plain, warn } from "../../system/terminal/print.ts";
import { clip, count } from "../../system/words.ts";
import type { Change } from "../../toolset/treatment.ts";
import { BUDGET_RULE, EMPTY_RULE, EVERY, type Finding, SERVER_RULE } from "../finding.ts";
import type { Locate, SourcePlace } from "./source-places.ts";

/** GitHub refuses a run with more. */
const MOST_RESULTS = 25_000;

const MEANINGS: Record<Change, string> = {
  dropped: "The model cannot get at a tool",
  refused: "The model's API refuses a request that holds a tool",
  uncallable: "No call of a tool reaches the server",
  truncated: "A tool's description is cut",
  rewritten: "A tool's definition loses meaning",
  exposed: "The model sees a tool that is meant for apps only",
  at_risk: "The model's API is likely to refuse a request that holds a tool",
  renamed: "A tool's name is changed",
  extended: "A tool's definition gains something",
  hidden: "A tool is kept from the model, as it asks",
};

/** One rule at one place, in all the clients where it holds. */
type Alert = [Finding, ...Finding[]];

/** The findings, worst first, as a SARIF log. Notes that ask nothing of the author are left out. */
export async function lintSarif(findings: readonly Finding[], locate: Locate): Promise<JsonObject> {
  const all = groups(
    findings.filter(({ change }) => change !== "extended" && change !== "hidden"),
    alertKey,
  );
  const alerts = all.slice(0, MOST_RESULTS);
  if (all.length > alerts.length) {
    warn(`--sarif holds the worst ${count(MOST_RESULTS)} of ${count(all.length)} results. GitHub takes no more.`);
  }
  const firsts = alerts.map(([first]) => first);
  const places = await locate(firsts);
  const rules = groups(firsts, ({ rule }) => rule).map(([first]) => ruleOf(first));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "mcp-rig", semanticVersion: VERSION, rules } },
        results: alerts.map((alert, at) => resultOf(alert, places[at])),
      },
    ],
  };
}

function alertKey({ rule, server, tool, path }: Finding): string {
  return JSON.stringify([rule, server, tool, path]);
}

/** A rule's text holds for all its results, so the fix for one place stays in that place's message. */
function ruleOf({ rule, severity, change }: Finding): JsonObject {
  const special = {
    [EMPTY_RULE]: "A server lists no tools",
    [SERVER_RULE]: "A server cannot be listed",
    [BUDGET_RULE]: "The tools cost more than the budget",
  }[rule];
  const meaning = special ?? (change ? MEANINGS[change] : "A tool's definition holds dead weight");
  return {
    id: rule,
    shortDescription: { text: `${meaning} (${rule})` },
    fullDescription: { text: `${meaning}.` },
    help: { text: "Each result names the clients, the fix and its basis. Run mcp-rig lint to see them all." },
    defaultConfiguration: { level: severity },
  };
}

function resultOf(alert: Alert, place: SourcePlace | undefined): JsonObject {
  const [first] = alert;
  const { rule, severity, server, tool, path } = first;
  return {
    ruleId: rule,
    level: severity,
    message: {
      text: groups(alert, ({ message }) => message)
        .map(messageText)
        .join("\n"),
    },
    locations: [
      {
        physicalLocation: place && { artifactLocation: { uri: uriOf(place.file) }, region: { startLine: place.line } },
        logicalLocations: [{ fullyQualifiedName: `${server}/${tool}${path}` }],
      },
    ],
    // GitHub follows an alert by this one fingerprint. Its own, a hash of the line, is shared by every tool on that line.
    partialFingerprints: {
      primaryLocationLineHash: createHash("sha256").update(alertKey(first)).digest("hex").slice(0, 32),
    },
    baselineState: first.new === undefined ? undefined : alert.some((each) => each.new) ? "new" : "unchanged",
    properties: { clients: [...new Set(alert.map(({ client }) => client))], server, tool, path },
  };
}

function messageText(same: Alert): string {
  const [{ server, tool, message, fix }] = same;
  const clients = [...new Set(same.map(({ client }) => client))].filter((client) => client !== EVERY).join(", ");
  const subject = [tool, server].find((name) => name !== EVERY) ?? "All tools";
  const bases = [...new Set(same.map(({ basis }) => basis))].join("; ");
  const text = `${subject}${clients && ` in ${clients}`}: ${message.replace(/\.$/, "")}. Fix: ${fix} Basis: ${bases}`;
  // `[text](target)` would be a link.
  return plain(clip(text, 4000)).replaceAll("](", "\\](");
}

/** Relative to the working folder, which code scanning takes for the root of the repository. */
function uriOf(file: string): string {
  const path = relative(".", file);
  const steps = path.split(sep);
  return steps[0] === ".." || isAbsolute(path)
    ? pathToFileURL(resolve(file)).href
    : steps.map(encodeURIComponent).join("/");
}
