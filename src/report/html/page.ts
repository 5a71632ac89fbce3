import { createHash } from "node:crypto";
import { VERSION } from "../../system/self.ts";
import { count } from "../../system/words.ts";
import { type Content, type Html, html, trusted } from "./escape.ts";
import { STYLES } from "./styles.ts";

export interface Page {
  title: string;
  subtitle?: Content;
  body: Content;
  footer?: Content;
  /** CSS of this page alone, after the shared styles. */
  styles?: string;
  /** Our own code, to run once the page is read. */
  script?: string;
}

/** A whole page in one file. Its policy forbids any request, and any script but the one given. */
export function page({ title, subtitle, body, footer, styles = "", script }: Page): string {
  const allowed = script && trusted(`; script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`);
  const themes = ["Auto", "Light", "Dark"].map((name, at) => {
    const id = `theme-${name.toLowerCase()}`;
    return html`<label><input type="radio" name="theme" id="${id}"${at === 0 && " checked"}>${name}</label>`;
  });
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'${allowed}">
<title>${title}</title>
<style>${trusted(STYLES + styles)}</style>
</head>
<body>
<header>
<div><h1>${title}</h1><p class="muted">${subtitle}</p></div>
<div class="themes" role="radiogroup" aria-label="Theme">${themes}</div>
</header>
<main>${body}</main>
<footer class="muted">${footer}<p>Made by mcp-rig ${VERSION}</p></footer>${script && html`<script type="module">${trusted(script)}</script>`}
</body>
</html>
`.source;
}

export function section(heading: string, body: Content, note?: Content): Html {
  return html`<section><h2>${heading}</h2>${body}${note && html`<p class="muted note">${note}</p>`}</section>\n`;
}

/** A share as a CSS length, from 0% to 100% whatever the figures are. */
export function percent(part: number, whole: number): string {
  return `${(100 * Math.min(1, Math.max(0, part / whole || 0))).toFixed(2)}%`;
}

export type Tone = "good" | "warning" | "bad" | "accent" | "quiet";

export function badge(tone: Tone, text: Content): Html {
  return html`<span class="badge ${tone}">${text}</span>`;
}

/** A table in a card. Numbers are grouped by thousands, and their columns are aligned right. */
export function htmlTable(headings: readonly Content[], rows: readonly (readonly Content[])[]): Html {
  const kinds = headings.map((_, at) => rows.some((row) => typeof row[at] === "number") && html` class="number"`);
  const cell = (value: Content, at: number): Html =>
    html`<td${kinds[at]}>${typeof value === "number" ? count(value) : value}</td>`;
  return html`<div class="card scrolls"><table>
<thead><tr>${headings.map((heading, at) => html`<th${kinds[at]}>${heading}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${row.map(cell)}</tr>\n`)}</tbody>
</table></div>`;
}
