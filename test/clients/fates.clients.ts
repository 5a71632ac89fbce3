/** A sample of `bun run test:fates`: what `probe` and `lint` say of odd tools, against what real clients do with them. */
import { scratch } from "../support/scratch.ts";
import { checkAgreement, checkRepairs } from "./oracle/checks.ts";
import { oddServers } from "./oracle/odd-tools.ts";
import { plainSet } from "./oracle/sets.ts";

const sample = () => plainSet(scratch(), oddServers(1, 40, ["true-property"]));

checkAgreement("40 odd tools", sample);
checkRepairs("40 odd tools", sample);
