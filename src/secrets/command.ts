import { newRedactor } from "./redactor.ts";

/** The secrets of the command that this process runs. A rig that the library starts has a redactor of its own. */
export const commandSecrets = newRedactor();

export const { keep: keepSecret, hide: hideSecrets, hideKnown: hideKnownSecrets } = commandSecrets;
