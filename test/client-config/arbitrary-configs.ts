import * as fc from "fast-check";

const lineEnd = fc.constantFrom("\n", "\n", "\r\n");
const names = fc.uniqueArray(fc.constantFrom("files", "git hub", "a.b", "déjà", "constructor", "x"), { maxLength: 4 });
const picker = fc.array(fc.nat(1000), { minLength: 200, maxLength: 200 }).map((draws) => {
  let at = 0;
  return (...choices) => choices[draws[at++ % draws.length] % choices.length];
});

/** A JSON config as a person might have typed it: any spacing, comments between any two tokens, trailing commas. */
export const jsonConfig = fc
  .record({ eol: lineEnd, names, hasContainer: fc.boolean(), pick: picker })
  .map(({ eol, names, hasContainer, pick }) => {
    const gap = () =>
      pick("", "", " ", eol, `${eol}  `, `${eol}\t`, ` ${eol}${eol}    `, ` // a, "b" } ${eol}`, "/* , { */");
    const object = (pairs) => {
      const members = pairs.map(([key, value]) => `${gap()}${JSON.stringify(key)}${gap()}:${gap()}${value}${gap()}`);
      return `{${members.join(",")}${members.length > 0 ? pick("", "", ",") : ""}${gap()}}`;
    };
    const server = () =>
      object([
        ["command", pick('"npx"', '"C:\\\\a\\u0020b"', '"// no comment"')],
        ["args", pick("[]", "[ ]", '["-y", 1.50]')],
        ["env", pick("{}", "{ }")],
      ]);
    const pairs = [
      ...pick([], [["theme", '"dark"']]),
      ...(hasContainer ? [["mcpServers", object(names.map((name) => [name, server()]))]] : []),
      ...pick([], [["preferences", object([["big", "12345678901234567890"]])]]),
    ];
    return pick(1, 1, 1, 1, 1, 1, 0) ? gap() + object(pairs) + gap() : gap();
  });

/** A Codex config with its servers as tables, scattered sub-tables, dotted keys or inline tables. */
export const tomlConfig = fc.record({ eol: lineEnd, names, pick: picker }).map(({ eol, names, pick }) => {
  const keys = names.map((name) => JSON.stringify(name));
  const inline = () => pick('{ command = "npx", args = [], env = {} }', "{command='x'}");
  const layouts = {
    tables: () => [
      ...keys.flatMap((key) => [`[mcp_servers.${key}]`, 'command = "npx"', `args = [${eol}  "-y", # why${eol}]`]),
      ...["[other]", `text = '''${eol}[mcp_servers.fake-mcp-full]${eol}'''`],
      ...keys.flatMap((key) => pick([], [`  [ mcp_servers . ${key} . env ]`, 'A = "1"'])),
    ],
    header: () => ["[mcp_servers]", ...keys.map((key) => pick(`${key} = ${inline()}`, `${key}.command = "x"`))],
    dotted: () => keys.flatMap((key) => [`mcp_servers.${key}.command = "x"`, `mcp_servers.${key}.args = []`]),
    inline: () => [
      `mcp_servers = {${keys.map((key) => `${pick("", " ")}${key} = ${inline()}`).join(",")}${pick("", " ")}}`,
    ],
  };
  const lines = [...pick([], ['model = "m"']), ...pick(...Object.values(layouts))()];
  const text = lines.map((line) => pick("", "", eol, `# note${eol}`) + line + pick("", "", " ", " # end")).join(eol);
  return text + pick("", eol, eol, eol + eol, `${eol}# last`);
});
