/** `bun run test:configs`: every trial, put to the real client and to `doctor`. */
import { holdAgainstClients } from "./disagreements.ts";
import { TRIALS } from "./trials.ts";

holdAgainstClients(TRIALS);
