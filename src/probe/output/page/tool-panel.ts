/** What a cell of the table of tools opens: the definition as sent, beside the one that the model got. */
import * as z from "zod";
import type { ToolFate } from "../../../fates/fate.ts";
import { outcomeOf, type Row, rank } from "../../../fates/summary/rows.ts";
import { type Content, type Html, html } from "../../../report/html/escape.ts";
import { badge, type Tone } from "../../../report/html/page.ts";
import { isObject, type JsonObject } from "../../../system/json.ts";
import { clip, count, plural } from "../../../system/words.ts";
import { CHANGES, type Difference, type Severity } from "../../../toolset/treatment.ts";
import { type Mark, markedExcerpt } from "./excerpt.ts";
import { type Layout, layOut } from "./json-layout.ts";
import { marksAt } from "./marks.ts";

export const TONES: Record<Severity, Tone> = { error: "bad", warning: "warning", note: "quiet" };
const MOST_MARKED = 100;

const definition = z.custom<JsonObject>(isObject);
export const exhibitSchema = z.object({ tools: z.array(z.object({ sent: definition, shown: definition.nullish() })) });
export type Definitions = z.infer<typeof exhibitSchema>["tools"][number];

export interface PanelOptions {
  clients: readonly string[];
  definitions: ReadonlyMap<ToolFate, Definitions>;
  /** About how many characters of each definition, and of each list of differences, to show. */
  room: number;
}

export function cellId(row: number, column: number): string {
  return `t${row}-${column}`;
}

export function outcomeBadge(fate: ToolFate | undefined): Html {
  const { text, severity } = outcomeOf(fate);
  return badge(severity ? TONES[severity] : text === "ok" ? "good" : "quiet", text);
}

/** One panel serves a whole row, so that the page holds the definition as sent only once. The styles pick a column. */
export function toolPanel({ label, cells }: Row, row: number, { clients, definitions, room }: PanelOptions): Html {
  // A server may list one tool in two ways, one for each protocol era.
  const sentByText = new Map<string, { layout: Layout; marks: Mark[]; columns: number[] }>();
  const parts = cells.flatMap((fate, column) => {
    if (!fate) return [];
    const pair = definitions.get(fate);
    const details = fate.details.toSorted((a, b) => rank(a.change) - rank(b.change));
    const about = html`<div class="about c${column}" id="${cellId(row, column)}">${differenceList(details, room)}</div>`;
    if (!pair) return { about };

    const { name, description, inputSchema } = pair.sent;
    const layout = layOut({ name, description, inputSchema, ...pair.sent });
    const sent = sentByText.get(layout.text) ?? { layout, marks: [], columns: [] };
    sentByText.set(layout.text, sent);
    const shown = pair.shown ? layOut(asDefinition(pair.shown, fate)) : undefined;
    const pointers = new Set(details.filter(({ culprit }) => culprit === undefined).map(({ path }) => path));
    const marks = [...pointers].slice(0, MOST_MARKED).map((pointer) => marksAt(pointer, layout, shown));
    const side = (which: "sent" | "shown"): Mark[] =>
      marks
        .flatMap((each) => each[which])
        .slice(0, MOST_MARKED)
        .map((span) => ({ ...span, column }));
    sent.columns.push(column);
    sent.marks.push(...side("sent"));
    const heading =
      shown && `, ${count(fate.definition_bytes)} bytes ${fate.in_prompt ? "up front" : "once looked up"}`;
    const body = shown ? html`<pre>${markedExcerpt(shown.text, side("shown"), room)}</pre>` : html`<p>Nothing.</p>`;
    return { about, got: html`<div class="got c${column}"><h4>What the model got${heading}</h4>${body}</div>` };
  });
  const sentSides = [...sentByText.values()].map(
    ({ layout, marks, columns }) =>
      html`<div class="sent ${columns.map((at) => `c${at}`).join(" ")}"><h4>As the server sent it</h4><pre>${markedExcerpt(layout.text, marks, room)}</pre></div>`,
  );
  const tabs = cells.map(
    (fate, column) =>
      fate && html`<a class="c${column}" href="#${cellId(row, column)}">${clients[column]} ${outcomeBadge(fate)}</a>`,
  );
  return html`<article class="panel tool"><header><h3><code>${clip(label, 200)}</code></h3><a href="#t${row}">Close</a></header>
<nav>${tabs}</nav>${parts.map(({ about }) => about)}<div class="pair">${sentSides}${parts.map(({ got }) => got)}</div></article>\n`;
}

/** Under the field names of MCP, so that one pointer leads to the same place on both sides. */
function asDefinition({ name, description, schema, inputSchema }: JsonObject, { shown_as }: ToolFate): JsonObject {
  return { name: shown_as ?? name, description, inputSchema: schema ?? inputSchema };
}

function differenceList(details: readonly Difference[], room: number): Content {
  if (details.length === 0) return html`<p>Its meaning reached the model whole.</p>`;
  const shown = details.slice(0, Math.max(2, Math.floor(room / 400)));
  const items = shown.map(({ change, message, culprit, fix }, at) => {
    const blame = culprit !== undefined && html` To blame: <code>${clip(culprit, 200)}</code>.`;
    const advice = fix && fix !== shown[at + 1]?.fix && html`<br><b>Fix:</b> ${clip(fix, 500)}`;
    return html`<li>${badge(TONES[CHANGES[change]], change)} ${clip(message, 500)}${blame}${advice}</li>`;
  });
  const left = details.length - shown.length;
  return html`<ul>${items}${left > 0 && html`<li class="muted">${plural(left, "more difference")}, which --json has.</li>`}</ul>`;
}
