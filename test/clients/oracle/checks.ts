/** The tests that every set of servers gets, in each of the four clients. */
import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { ROOT } from "../../support/binary.ts";
import { scratch } from "../../support/scratch.ts";
import { disagreements, fixedServers, lintedFates, probedFates } from "./agreement.ts";
import { CLIENTS, capture } from "./capture.ts";
import { judge } from "./judge.ts";
import { plainSet } from "./sets.ts";

const LONG = 1_800_000;

/** The figures of each comparison are kept in logs/fates/. */
function keep(name, figures) {
  return Bun.write(join(ROOT, "logs", "fates", `${name.replaceAll(" ", "-")}.json`), JSON.stringify(figures, null, 2));
}

export function checkAgreement(label, makeSet) {
  describe.each(CLIENTS)(`${label}, in %s`, (client) => {
    let [set, captured] = [];
    async function compared(command, fatesOf) {
      set ??= makeSet();
      captured ??= capture(client, set);
      const { tools, strays } = await captured;
      expect(strays).toEqual([]);
      const differing = disagreements({ tools }, await fatesOf(client, set));
      await keep(`${label}.${client}.${command}`, { tools: tools.length, differing });
      const missing = differing.filter(({ product }) => product === "not reported");
      expect(missing.map(({ tool }) => tool)).toEqual([]);
      return { differing, total: tools.length };
    }

    test(
      "probe agrees on every tool",
      async () => {
        expect((await compared("probe", probedFates)).differing).toEqual([]);
      },
      LONG,
    );

    test(
      "lint misses no lost tool, and agrees on 99% of them all",
      async () => {
        const { differing, total } = await compared("lint", lintedFates);
        expect(differing.filter(({ oracle }) => /lost|uncallable/.test(oracle))).toEqual([]);
        expect(differing.length <= total / 100 ? [] : differing).toEqual([]);
      },
      LONG,
    );
  });
}

/** `secondFlaws` names, by client, the repaired tools that stay lost for a flaw that only their author can mend. */
export function checkRepairs(label, makeSet, secondFlaws = {}) {
  let fixing = null;
  test.each(CLIENTS)(
    `${label}: after lint --fix, %s loses none of the repaired tools`,
    async (client) => {
      fixing ??= fixedServers(makeSet());
      const { servers, printed } = await fixing;
      const repaired = new Set(printed.fix.repaired.map(({ tool }) => tool));
      const { tools } = await capture(client, plainSet(scratch(), servers));
      const lost = tools
        .filter((tool) => judge(tool).fate === "lost")
        .map(({ server, sent }) => `${server}___${sent.name}`)
        .filter((name) => repaired.has(name));
      await keep(`${label}.${client}.fix`, { repaired: repaired.size, lost });
      expect(repaired.size).toBeGreaterThan(0);
      expect(lost).toEqual((secondFlaws[client] ?? []).map((stem) => expect.stringContaining(stem)));
    },
    LONG,
  );
}
