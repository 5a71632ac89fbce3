import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { parseServersMarkdown } from "../../src/agent/registry/servers-md.ts";
import { FUZZ_TIMEOUT, fuzz } from "../support/fuzz.ts";

const NAME = "com.example/my_db";
const parse = (text, configured = [NAME, "other"]) => parseServersMarkdown(text, new Set(configured));
const names = (...args) => parse(...args).map(({ name }) => name);

test.each([
  `## ${NAME}`,
  `##${NAME}`,
  `  ##\t${NAME}  ##  `,
  `##\u00a0${NAME}`,
  `# ${NAME}`,
  `### \`${NAME}\``,
  `## **${NAME}**`,
  `## _${NAME}_`,
  `## [${NAME}](https://example.com/a_(b))`,
  `## [\`${NAME}\`][ref]`,
  `## <a href="https://example.com">${NAME}</a>`,
  `## ${NAME} [![build](a.svg)](https://example.com)`,
  "## com.example/my\\_db",
  `## 1. ${NAME}`,
  `## 🗄️ ${NAME}`,
  `## ${NAME}:`,
  `## ${NAME} {#db}`,
  `## ${NAME} <!-- checked -->`,
  `${NAME}\n-----`,
])("the heading %p names its server", (heading) => {
  expect(parse(`# Trusted\n\nProse.\n\n${heading}\n\nOur\ndatabase.\n`)).toEqual([
    { name: NAME, description: "Our database.", line: 5 },
  ]);
});

test.each([`## ${NAME} - Postgres`, `## ${NAME} — Postgres`, `## ${NAME}: Postgres`, `## Postgres (\`${NAME}\`)`])(
  "the rest of %p is part of the description",
  (heading) => expect(parse(`${heading}\nOurs.`)).toMatchObject([{ name: NAME, description: "Postgres Ours." }]),
);

test.each(["\r\n", "\r"])("lines may end in %p, after a byte-order mark", (end) => {
  const text = `## ${NAME}\n\nOne.\n\n---\n\n## other\nTwo.\n`;
  expect(parse(`\ufeff${text.replaceAll("\n", end)}`)).toEqual(parse(text));
  expect(parse(text).map(({ description }) => description)).toEqual(["One.", "Two."]);
});

test("titles and groups are no servers, and a subheading belongs to its server", () => {
  const listed = parse(
    `# other\n## Databases\n### ${NAME}\nOurs.\n#### When\nFor SQL.\n## Chat\n### com.example/gone\n`,
  );
  expect(listed).toMatchObject([{ name: NAME, description: "Ours. When For SQL." }, { name: "com.example/gone" }]);
});

test.each([
  `<!--\n## ${NAME}\n-->`,
  `<!-- ## ${NAME} -->`,
  `\`\`\`md\n## ${NAME}\n\`\`\``,
  `~~~~\n~~~\n## ${NAME}\n~~~~`,
  `## ~~${NAME}~~`,
  `## Never use ${NAME}`,
  `## Never use \`${NAME}\``,
  `---\ntitle: x\n## ${NAME}\n---`,
  `Not ${NAME}.`,
])("%p gives no trust, and the list goes on after it", (text) => {
  const found = names(`${text}\n\n## other\n`);
  expect(found).not.toContain(NAME);
  expect(found).toContain("other");
});

test("a last line of description above a rule stays a description", () => {
  expect(parse(`## ${NAME}\n\nPostgres.\n---\n## other`)).toMatchObject([
    { description: "Postgres." },
    { name: "other" },
  ]);
});

test("a heading with no entry is listed, so that it can be reported", () => {
  expect(names("# Title\n## one/a\n## `two` - fine\n## Three words here", [])).toEqual([
    "one/a",
    "two",
    "Three words here",
  ]);
});

test("a name is found as it is written, whatever Markdown would make of it", () => {
  const odd = ["1. first", "a*b", "_private_", "my server", "x (old)"];
  expect(names(odd.map((name) => `## ${name}`).join("\n"), odd)).toEqual(odd);
});

test(
  "no text breaks the parser, and line ends make no difference",
  async () => {
    const piece = fc.constantFrom(
      ..."#|##|## |\n|\n\n|`|```|~~~|<!--|-->|[|]|(|)|![|*|_|\\|---|===| |: |{#|<a |>|\0|\ud83d".split("|"),
      NAME,
      "other",
    );
    const text = fc
      .array(fc.oneof(piece, piece, piece, fc.string()), { maxLength: 60, size: "max" })
      .map((parts) => parts.join(""));
    await fuzz(
      fc.property(text, (markdown) => {
        const listed = parse(markdown);
        expect(parse(markdown.replaceAll("\n", "\r\n"))).toEqual(listed);
        for (const { name, line } of listed) expect(name !== "" && line <= markdown.split("\n").length).toBe(true);
        expect(names(`## first\n\n${markdown}`, ["first"])[0]).toBe("first");
      }),
    );
  },
  FUZZ_TIMEOUT,
);

test(
  "every server of a list is found, whatever prose stands between them",
  async () => {
    const name = fc.stringMatching(/^[a-z][a-z0-9.-]{0,12}\/[a-z0-9][\w.-]{0,12}$/);
    const dress = fc.constantFrom(
      (n) => n,
      (n) => `\`${n}\``,
      (n) => `[${n}](https://x.example)`,
      (n) => `**${n}**`,
      (n) => `${n} - note`,
    );
    const prose = fc.array(
      fc.string().filter((line) => !/^\s*(#|```|~~~|===|---)|<!--/.test(line)),
      { maxLength: 3 },
    );
    await fuzz(
      fc.property(prose, fc.uniqueArray(fc.tuple(name, dress, prose), { selector: ([n]) => n }), (intro, servers) => {
        const sections = servers.flatMap(([n, dressed, lines]) => [`## ${dressed(n)}`, ...lines]);
        const wanted = servers.map(([n]) => n);
        expect(names(["# Servers", ...intro, ...sections].join("\n"), wanted)).toEqual(wanted);
      }),
    );
  },
  FUZZ_TIMEOUT,
);
