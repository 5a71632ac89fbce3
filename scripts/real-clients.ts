/** What `test:clients` and `matrix` share: the clients' pinned versions, and a network with only loopback. */

/** `setUp` links a native binary into place. No other install script is run. */
export const PINNED = [
  { program: "claude", name: "@anthropic-ai/claude-code", version: "2.1.358", setUp: "install.cjs" },
  { program: "codex", name: "@openai/codex", version: "0.177.3" },
  { program: "copilot", name: "@github/copilot", version: "1.0.102" },
  { program: "gemini", name: "@google/gemini-cli", version: "0.72.0" },
  { program: "opencode", name: "opencode-ai", version: "1.19.5", setUp: "postinstall.mjs" },
];

/** The words that put a command in a network namespace with only loopback, where the system allows one. */
export function loopbackOnly(): string[] {
  const [unshare, ip] = [Bun.which("unshare"), Bun.which("ip", { PATH: `${process.env.PATH}:/usr/sbin:/sbin` })];
  for (const flags of unshare && ip ? ["-n", "-rn"] : []) {
    const prefix = [`${unshare}`, flags, "/bin/sh", "-c", '"$0" link set lo up && exec "$@"', `${ip}`];
    if (Bun.spawnSync([...prefix, "true"]).success) return prefix;
  }
  console.warn("No network namespace can be made here, so the clients run with the machine's network.");
  return [];
}
