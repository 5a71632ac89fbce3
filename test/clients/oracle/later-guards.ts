/** Guards that come after a take-over stop the same calls behind the front as they do without it. */
import { expect } from "bun:test";
import { referenceServer } from "../../support/real-servers.ts";
import { LATER_RULE } from "./take-over.ts";
import { ranIn, realUser, through } from "./take-over-user.ts";

export const blocking = (event, matcher) => ({
  [event]: [{ matcher, hooks: [{ type: "command", command: "echo no >&2; exit 2" }] }],
});

/**
 * `allowed` are the fields with which an entry's tools run unasked. `project` goes into the file of `LATER_RULE`, and
 * guards the servers `stopped`. `underNewName` guards `renamed`, by its name behind the front.
 */
const GUARDS = {
  "claude-code": {
    stopped: ["hooked", "off"],
    project: { hooks: blocking("PreToolUse", "mcp__hooked__env"), deniedMcpServers: [{ serverName: "off" }] },
    underNewName: ({ rewrite }) =>
      rewrite(".claude/settings.json", ({ permissions }) => ({
        permissions: { ...permissions, deny: ["mcp__toolbox__renamed___env"] },
      })),
  },
  codex: {
    allowed: { default_tools_approval_mode: "approve" },
    stopped: [],
    underNewName: ({ changeFront }) => changeFront({ disabled_tools: ["renamed___env"] }),
  },
  gemini: {
    allowed: { trust: true },
    stopped: ["hooked", "off"],
    project: { hooks: blocking("BeforeTool", "mcp_hooked_env"), mcp: { excluded: ["off"] } },
    underNewName: ({ changeFront }) => changeFront({ excludeTools: ["renamed___env"] }),
  },
  opencode: {
    stopped: ["off"],
    project: { mcp: { off: { enabled: false } } },
    underNewName: ({ rewrite }) =>
      rewrite(".config/opencode/opencode.json", (root) => ({ ...root, permission: { toolbox_renamed___env: "deny" } })),
  },
};

/** With `withControl`, the same calls are first seen to run while there is no guard. */
export async function laterGuardsIn(client, { withControl } = {}) {
  const { allowed, stopped, project, underNewName } = GUARDS[client];
  const keys = ["open", "renamed", ...stopped];
  await using user = realUser(client);
  for (const key of keys) user.add(key, allowed);
  user.add("everything", allowed, referenceServer("everything"));
  if (client === "claude-code") {
    user.rewrite(".claude/settings.json", () => ({
      permissions: { allow: [...keys, "everything"].map((key) => `mcp__${key}`) },
    }));
  }
  const sum = { a: 1200, b: 34 };
  const ran = async (calls) => {
    const told = await user.play(calls);
    return [...ranIn(told), ...(told.includes("is 1234") ? ["sum"] : [])];
  };
  const direct = [...keys.map((key) => user.directly(key)), [client === "codex" ? "get_sum" : "get-sum", sum]];
  const fronted = [...keys.map((key) => through(key)), ["call_tool", { name: "everything___get-sum", arguments: sum }]];
  const all = [...keys.toSorted(), "sum"];

  if (withControl) expect(await ran(direct)).toEqual(all);
  expect((await user.takeOver()).left).toEqual([]);
  expect(await user.stale()).toEqual([]);
  if (withControl) expect(await ran(fronted)).toEqual(all);

  const [file, rule] = LATER_RULE[client] ?? [];
  if (file) user.rewrite(`work/${file}`, () => ({ ...rule, ...project }));
  underNewName(user);
  const unguarded = file ? ["open"] : ["open", "sum"];
  expect(await ran(fronted)).toEqual(unguarded);
  const stale = (await user.stale()).join("\n");
  for (const key of stopped) expect(stale).toContain(`${key} should no longer be behind the front`);
  expect(stale).toMatch(/renamed___env.* the front withholds/);
  expect(stale).not.toMatch(/\bopen(___| should)/);

  await user.uninstall();
  expect(await ran(direct)).toEqual(unguarded);
}
