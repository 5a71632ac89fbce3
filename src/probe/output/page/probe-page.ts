import { basename } from "node:path";
import { html } from "../../../report/html/escape.ts";
import { htmlTable, page, section } from "../../../report/html/page.ts";
import type { ClientResults } from "../../run-scenarios.ts";
import { ownToolsOf, probedText, subjectOf } from "../own-tools.ts";
import { footprintRows } from "../tables.ts";
import { evidencePanels, scenariosSection } from "./scenarios.ts";
import { pageStyles } from "./styles.ts";
import { toolSections } from "./tools.ts";

const FOOTPRINT_NOTE =
  "A mode is a way for mcp-rig to serve the tools; full lists them all. Listed: in the server's listing. " +
  "Delivered: on the pages that the client fetched. In prompt: in the first model request. " +
  "Reachable: there, or through the client's own search. " +
  "Prompt bytes: the growth of that request over a run with no server.";

/** `file` is the one that named the user's tools, and `how` ends the sentence that says what was probed. */
export function probePage(clients: readonly ClientResults[], file: string | undefined, how: string): string {
  const own = ownToolsOf(clients);
  const subject = subjectOf(own, file);
  const name = file === undefined ? subject : basename(file);
  const tools = own && toolSections(own, clients);
  const { headings, rows } = footprintRows(clients);
  const footprint = rows.length > 0 && section("Footprint", htmlTable(headings, rows), FOOTPRINT_NOTE);
  const scenarios = scenariosSection(clients);
  return page({
    title: name === undefined ? "What each client hands its model" : `What each client makes of ${name}`,
    subtitle: `${probedText(clients, subject)} ${how}.`,
    styles: pageStyles(own?.columns.map(({ client }) => client) ?? []),
    body: [
      tools ? [tools.sections, footprint, scenarios] : [scenarios, footprint],
      html`<div>${tools?.panels}${evidencePanels(clients)}</div>`,
    ],
    footer: html`<p>This shows what a client sends. It does not show what a real model would choose. What an API would refuse comes from its known rules, not from a request to it.</p>`,
  });
}
