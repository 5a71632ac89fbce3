import { type Html, html } from "./html/escape.ts";

export interface TestCase {
  classname: string;
  name: string;
  failure?: { message: string; text: string };
  /** It could not be judged. */
  error?: { message: string; text: string };
  /** Text that goes with the case, whether it failed or not. */
  output?: string;
}

export interface TestSuite {
  name: string;
  cases: readonly TestCase[];
  output: string;
}

/** The JUnit XML that CI systems read. */
export function junitReport(suites: readonly TestSuite[]): string {
  return html`<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${counts(suites.flatMap(({ cases }) => cases))}>
${suites.map(testSuite)}</testsuites>
`.source;
}

function testSuite({ name, cases, output }: TestSuite): Html {
  return html`  <testsuite name="${name}" ${counts(cases)} skipped="0" time="0">
${cases.map(testCase)}    <system-out>${output}</system-out>
  </testsuite>
`;
}

function testCase({ classname, name, failure, error, output }: TestCase): Html {
  const failed = failure && html`<failure message="${failure.message}">${failure.text}</failure>`;
  const broken = error && html`<error message="${error.message}">${error.text}</error>`;
  const said = output && html`<system-out>${output}</system-out>`;
  return html`    <testcase classname="${classname}" name="${name}" time="0">${failed}${broken}${said}</testcase>\n`;
}

function counts(cases: readonly TestCase[]): Html {
  const having = (key: "failure" | "error"): number => cases.filter((each) => each[key]).length;
  return html`tests="${cases.length}" failures="${having("failure")}" errors="${having("error")}"`;
}
