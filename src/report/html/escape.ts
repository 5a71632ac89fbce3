/** Text that is already HTML. Only `html` and `trusted` make it. */
class Html {
  constructor(readonly source: string) {}
}

export type { Html };

/** What may stand in a template. Text and numbers are escaped; `false`, `null` and `undefined` leave nothing. */
export type Content = Html | string | number | false | null | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

/**
 * HTML in which every value is escaped, so that other people's text stays text. Keep attributes in double quotes.
 *
 * @example
 * html`<ul>${names.map((name) => html`<li title="${name}">${name}</li>`)}</ul>`;
 */
export function html(parts: TemplateStringsArray, ...values: readonly Content[]): Html {
  return new Html(parts.reduce((source, part, at) => source + render(values[at - 1]) + part));
}

/** Our own markup or styles, as they are. Never give it text from a log, a client or a config. */
export function trusted(source: string): Html {
  return new Html(source);
}

/** Text made safe for HTML and XML. Characters that cannot be seen, or that turn the text around, are spelled out. */
export function escapeText(text: string): string {
  return text.replace(
    /[&<>"']|(?![\n\t])[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu,
    (char) => ENTITIES[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function render(content: Content): string {
  if (content instanceof Html) return content.source;
  if (typeof content === "object") return content?.map(render).join("") ?? "";
  return content === false || content === undefined ? "" : escapeText(String(content));
}
