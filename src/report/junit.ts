import { type Html, html } from "./html/escape.ts";

export interface TestCase {
  classname: string;
  name: string;
  failure?: { message: string; text: string };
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

function testCase({ classname, name, failure, output }: TestCase): Html {
  const failed = failure && html`<failure message="${failure.message}">${failure.text}</failure>`;
  const said = output && html`<system-out>${output}</system-out>`;
  return html`    <testcase classname="${classname}" name="${name}" time="0">${failed}${said}</testcase>\n`;
}

function counts(cases: readonly TestCase[]): Html {
  return html`tests="${cases.length}" failures="${cases.filter(({ failure }) => failure).length}" errors="0"`;
}
