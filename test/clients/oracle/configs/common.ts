/** Entries that every client is asked about. `local` and `remote` put one into that client's form. `warns` lists them by `_warns`. */
export function commonEntries(local, remote, warns = {}) {
  const entries = {
    plain: local({ command: "@CMD", args: ["a b", ""], env: { T_OWN: "1" } }),
    absent: local({ command: "/no/such/program" }),
    unknown: local({ command: "no-such-program" }),
    joined: local({ command: "@CMD --stdio" }),
    tilde: local({ command: "~/work/bin/@ID" }),
    relative: local({ command: "./bin/@ID" }),
    braces: local({ command: "${T_BIN}/@ID" }),
    dollar: local({ command: "$T_BIN/@ID" }),
    editor: local({ command: "${env:T_BIN}/@ID" }),
    curly: local({ command: "{env:T_BIN}/@ID" }),
    fallback: local({ command: "${T_UNSET:-@HOME/work/bin}/@ID" }),
    "unset-command": local({ command: "${T_UNSET}/@ID" }),
    "own-path": local({ command: "@ID", env: { PATH: "@HOME/work/bin:/usr/bin:/bin" } }),
    cwd: local({ command: "./@ID", cwd: "@HOME/work/bin" }),
    "cwd-relative": local({ command: "@CMD", cwd: "bin" }),
    "cwd-absent": local({ command: "@CMD", cwd: "/no/such/folder" }),
    "cwd-tilde": local({ command: "@CMD", cwd: "~/work" }),
    "cwd-variable": local({ command: "@CMD", cwd: "${T_BIN}" }),
    "env-braces": local({ command: "@CMD", env: { T_A: "${T_TOKEN}", T_B: "x${T_EMPTY:-y}", T_C: "${T_EMPTY}" } }),
    "env-dollar": local({ command: "@CMD", env: { T_A: "$T_PLAIN" } }),
    "env-editor": local({ command: "@CMD", env: { T_A: "${env:T_TOKEN}" } }),
    "env-unset": local({ command: "@CMD", env: { T_A: "${T_UNSET}" } }),
    "env-password": local({ command: "@CMD", env: { T_PASSWORD: "pa$sw0rd" } }),
    "env-python": local({ command: "@CMD", env: { PYTHONPATH: "@HOME" } }),
    "env-tilde": local({ command: "@CMD", env: { T_A: "~/data" } }),
    "arg-braces": local({ command: "@CMD", args: ["--as=${T_PLAIN}"] }),
    "arg-unset": local({ command: "@CMD", args: ["${T_UNSET}"] }),
    "arg-tilde": local({ command: "@CMD", args: ["~/data"] }),
    spaced: { ...local({ command: "@CMD" }), _key: "my server" },
    dotted: { ...local({ command: "@CMD" }), _key: "a.b/c@d" },
    remote: remote({ url: "@URL", headers: { "X-T": "1" } }),
    "header-braces": remote({ url: "@URL", headers: { Authorization: "Bearer ${T_TOKEN}" } }),
    "header-unset": remote({ url: "@URL", headers: { "X-T": "a${T_UNSET}" } }),
    "url-braces": remote({ url: "@URL?q=${T_TOKEN}" }),
  };
  const everywhere = { relative_path: ["relative"], unexpanded_path: ["env-tilde", "arg-tilde"] };
  for (const [code, ids] of [...Object.entries(everywhere), ...Object.entries(warns)]) {
    for (const id of ids) entries[id]._warns = [...(entries[id]._warns ?? []), code];
  }
  return entries;
}

/** Ways to save a JSON file. */
export const SAVED = {
  comment: (text) => `// Mine\n${text}`,
  "trailing comma": (text) => text.replace(/\n}$/, ",\n}"),
  "byte-order mark": (text) => `\ufeff${text}`,
};

/** Entries that run a script by its path from the project. */
export function scriptEntries(local) {
  return {
    script: local({ command: process.execPath, args: ["--no-env-file", "./bin/@ID"] }),
    "script-absent": local({ command: "node", args: ["build/index.js"] }),
    "script-tilde": local({ command: "node", args: ["~/server.js"] }),
    shell: local({ command: "sh", args: ["-c", 'exec "$HOME/work/bin/@ID"'] }),
  };
}

/** Makes the project a Git repository. */
export const GIT = {
  "work/.git/HEAD": "ref: refs/heads/main\n",
  "work/.git/objects/.keep": "",
  "work/.git/refs/.keep": "",
};
