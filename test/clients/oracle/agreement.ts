/** Sets what `probe` and `lint` print against the oracle's judgement. */
import { join } from "node:path";
import { rig } from "../../support/binary.ts";
import { clientsPath } from "../../support/clients.ts";
import { scratch } from "../../support/scratch.ts";
import { judge } from "./judge.ts";
import { readJson } from "./sets.ts";

/** The oracle's word for each change that it can observe. What a vendor would refuse is not among them. */
const WORDS = { exposed: "exposed", uncallable: "uncallable", truncated: "cut", rewritten: "rewritten" };

function fateIn({ shown_as, changes }) {
  if (shown_as === null) return changes.includes("hidden") ? "hidden" : "lost";
  return (
    Object.entries(WORDS)
      .flatMap(([change, word]) => (changes.includes(change) ? word : []))
      .join("+") || "whole"
  );
}

async function json(args, env = {}) {
  const { stdout, stderr } = await rig([...args, "--json"], { env });
  if (!stdout) throw new Error(`${args[0]} printed nothing: ${stderr}`);
  return JSON.parse(stdout);
}

export async function probedFates(client, { upstream }) {
  const args = ["probe", "--upstream", upstream, "--client", client, "--scenario", "own_tools", "--timeout", "300"];
  const { measured, summary } = (await json(args, { PATH: clientsPath() })).clients[0].results[0];
  if (!measured?.tools) throw new Error(`probe judged no tools: ${summary}`);
  return measured.tools;
}

export async function lintedFates(client, { upstream }) {
  return (await json(["lint", "--upstream", upstream, "--client", client])).clients[0].tools;
}

/** The servers of a set with the definitions that `lint --fix` writes, and what it printed. */
export async function fixedServers(set) {
  const out = join(scratch(), "fixed.json");
  const printed = await json(["lint", "--upstream", set.upstream, "--fix", out]);
  const written = new Map(
    readJson(out)
      .tools.map((entry) => entry.definition ?? entry)
      .map((tool) => [tool.name, tool]),
  );
  const servers = structuredClone(set.listings());
  for (const [key, { pages }] of Object.entries(servers)) {
    for (const page of pages) page.tools = page.tools.map(({ name }) => ({ ...written.get(`${key}___${name}`), name }));
  }
  return { servers, printed };
}

/** Each tool of a capture on which the product's `fates` say something else. Both are in the order of the listings. */
export function disagreements({ tools }, fates) {
  const [observed, reported] = [tools, fates].map((list) => Object.groupBy(list, ({ server }) => server));
  return Object.keys({ ...observed, ...reported }).flatMap((server) => {
    const left = [...(reported[server] ?? [])];
    const isSameList = left.length === observed[server]?.length;
    const rows = (observed[server] ?? []).map((tool) => {
      // A real server may list other tools to this client than it did to the product.
      const at = isSameList ? 0 : left.findIndex(({ name }) => name === `${server}___${tool.sent.name}`);
      const [fate] = at < 0 ? [] : left.splice(at, 1);
      const { fate: oracle, losses } = judge(tool);
      return {
        tool: `${server} ${tool.sent.name}`,
        oracle,
        product: fate ? fateIn(fate) : "not reported",
        losses,
        said: fate?.differences,
      };
    });
    const extra = left.map((fate) => ({ tool: fate.name, oracle: "not listed", product: fateIn(fate) }));
    return [...rows, ...extra].filter(({ oracle, product }) => oracle !== product);
  });
}
