import { junitReport, type TestCase, type TestSuite } from "../../report/junit.ts";
import { groups } from "../../system/groups.ts";
import { BUDGET_RULE, basisText, EMPTY_RULE, type Finding, fails, SERVER_RULE } from "../finding.ts";
import type { LintResult } from "../lint.ts";

/** A suite for each client with a case for each tool, after a suite of the servers. A case fails when the run does for it. */
export function lintJunit({ findings, servers, clients }: LintResult, maxTokens: number | undefined): string {
  const serious = findings.filter(({ severity }) => severity !== "note");
  const ofRule = (wanted: string): Finding[] => serious.filter(({ rule }) => rule === wanted);
  const failures = [...ofRule(SERVER_RULE), ...ofRule(EMPTY_RULE)];
  const overBudget = ofRule(BUDGET_RULE);
  const keyOf = ({ client, server, tool }: Pick<Finding, "client" | "server" | "tool">): string =>
    JSON.stringify([client, server, tool]);
  const byTool = new Map(groups(serious, keyOf).map((group) => [keyOf(group[0]), group]));

  const listing = servers.map(({ key }) =>
    testCase(
      "mcp-rig.lint.servers",
      `${key} lists its tools`,
      failures.filter(({ server }) => server === key),
    ),
  );
  const suites = clients.map(({ client, basis, tools }): TestSuite => {
    const classname = `mcp-rig.lint.${client}`;
    const cases = groups(tools, ({ server, name }) => keyOf({ client, server, tool: name })).map(([{ server, name }]) =>
      testCase(classname, name, byTool.get(keyOf({ client, server, tool: name })) ?? []),
    );
    if (maxTokens !== undefined) {
      cases.push(
        testCase(
          classname,
          "stays within --max-tokens",
          overBudget.filter((each) => each.client === client),
        ),
      );
    }
    return { name: `mcp-rig lint: ${client}`, cases, output: `Its rules are ${basisText({ basis })}` };
  });
  return junitReport([{ name: "mcp-rig lint: servers", cases: listing, output: "" }, ...suites]);
}

function testCase(classname: string, name: string, findings: readonly Finding[]): TestCase {
  const failing = findings.filter(fails);
  const failure = failing[0] && { message: failing[0].message, text: findingsText(failing) };
  return { classname, name, failure, output: findingsText(findings.filter((finding) => !fails(finding))) };
}

function findingsText(findings: readonly Finding[]): string {
  return findings
    .map(({ severity, rule, path, message, fix, basis }) =>
      [`${severity} ${rule}${path && ` at ${path}`}: ${message}`, `  Fix: ${fix}`, `  Basis: ${basis}`].join("\n"),
    )
    .join("\n");
}
