/** A server that `servers.md` lists. */
export interface Listed {
  name: string;
  description: string;
  line: number;
}

interface Section {
  level: number;
  heading: string;
  line: number;
  body: string[];
}

/** A longer line is prose, whatever it starts with. */
const LONGEST_HEADING = 1000;

/**
 * The servers that a Markdown file lists, a heading each. `configured` holds the names that have an entry in
 * `servers.json`; they show which level of heading is for servers, and which for titles, groups and notes.
 */
export function parseServersMarkdown(text: string, configured: ReadonlySet<string>): Listed[] {
  const sections = splitSections(text);
  const [first] = sections;
  const hasTitle = first?.level === 1 && sections.length > 1 && !sections.slice(1).some(({ level }) => level === 1);
  const named = sections.map((section) => {
    const readings = possibleNames(section.heading);
    const isTitle = hasTitle && section === first;
    // A title that is a server's name counts only if nothing else does: it may be all that the file lists.
    return {
      ...section,
      readings,
      isTitle,
      name: [section.heading, ...readings].find((reading) => configured.has(reading)),
    };
  });
  const known = named.filter(({ name, isTitle }) => name !== undefined && !isTitle);
  const servers = known.length > 0 ? known : named.filter(({ name }) => name !== undefined);
  const isServer = new Set(servers);
  const levels = new Set(servers.length > 0 ? servers.map(({ level }) => level) : [2]);

  const found: { name: string; line: number; level: number; text: string[] }[] = [];
  let open: (typeof found)[number] | undefined;
  named.forEach((section, at) => {
    const { level, line, readings, body } = section;
    const [whole = "", leading] = readings;
    if (open && level > open.level && !isServer.has(section)) {
      open.text.push(whole, body.join("\n"));
      return;
    }
    const next = named[at + 1];
    const isGroup = next !== undefined && next.level > level && levels.has(next.level);
    const isUnknown = !isGroup && (/^\S+\/\S+$/.test(whole) || (levels.has(level) && (at > 0 || level > 1)));
    const name = isServer.has(section) ? section.name : isUnknown ? (leading ?? whole) : undefined;
    open = name
      ? { name, line, level, text: [whole.replace(name, "").replace(EDGE_MARKS, ""), body.join("\n")] }
      : undefined;
    if (open) found.push(open);
  });
  return found.map(({ name, line, text }) => ({ name, line, description: text.join(" ").replace(/\s+/g, " ").trim() }));
}

const EDGE_MARKS = /^[\s:|_"“”–—-]+|\s*\(\)$/g;

/** What a heading could name: all of it, its start (`name: what it does`) or its end (`Title (name)`). */
function possibleNames(heading: string): string[] {
  const whole = heading
    .replace(/\s*\{#[^{}]*\}$/, "")
    .replace(/\[!\[[^[\]]*\]\([^()]*\)\]\([^()]*\)|!\[[^[\]]*\]\([^()]*\)/g, "")
    .replace(/\[([^[\]]*)\](?:\((?:[^()]|\([^()]*\))*\)|\[[^[\]]*\])?/g, "$1")
    .replace(/<\/?(?:a|b|code|em|i|strong)\b[^<>]*>/gi, "")
    .replace(/\\(?=[^\w\s]|_)|[`*\u200b\ufeff]/g, "")
    .replace(/\s+/g, " ")
    .replace(/^ ?(?:\d+[.)] |(?:\p{Extended_Pictographic}|\ufe0f|\u200d)+ ?)/u, "")
    .trim();
  const leading = /^(\S+?)(?::$|: | [-|–—(]|[–—])/.exec(whole)?.[1];
  const bare = /^(?:_{1,2}|["“])(.+?)(?:_{1,2}|["”])$/.exec(whole)?.[1];
  const bracketed = /\((\S+\/\S+)\)$/.exec(whole)?.[1];
  return [whole, bracketed, leading, bare].filter((reading) => reading !== undefined);
}

/** Headings with the lines below them. Nothing in front matter, a comment or a code block is a heading. */
function splitSections(text: string): Section[] {
  const lines = withoutComments(text.replace(/^\ufeff+/, "").replace(/\r\n?/g, "\n"));
  const afterFrontMatter =
    lines[0]?.trim() === "---" ? lines.findIndex((line, at) => at > 0 && line.trim() === "---") : -1;
  const isFrontMatter = afterFrontMatter > 0 && /^[\w-]+:/.test(lines[1] ?? "");
  const sections: Section[] = [];
  let fence: string | undefined;
  for (let at = isFrontMatter ? afterFrontMatter + 1 : 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const wasFenced = fence !== undefined;
    fence = fenceAfter(line, fence);
    if (wasFenced || fence !== undefined) continue;
    const fits = line.length <= LONGEST_HEADING;
    // `##name` is a mistyped heading, but `#5 is fixed` is prose.
    const marked = fits ? /^\s*(#{1,6}(?=\s)|#{2,6}(?!#))(.*)$/s.exec(line) : null;
    const underline =
      fits && line.trim() && !lines[at - 1]?.trim() && /^(={3,}|-{3,})$/.exec(lines[at + 1]?.trim() ?? "");
    if (marked) {
      const heading = (marked[2] ?? "").trim().replace(/ #+$/, "");
      sections.push({ level: marked[1]?.length ?? 2, heading, line: at + 1, body: [] });
    } else if (underline && (underline[0].startsWith("=") || !/\s|[.!?]$/.test(line.trim()))) {
      // A sentence above `---` is a description above a rule, though Markdown would make it a heading.
      sections.push({ level: underline[0].startsWith("=") ? 1 : 2, heading: line.trim(), line: ++at, body: [] });
    } else if (!/^\s*(?:-{3,}|\*{3,})\s*$/.test(line)) sections.at(-1)?.body.push(line);
  }
  return sections;
}

/** The code fence that is open after a line. */
function fenceAfter(line: string, open: string | undefined): string | undefined {
  const text = line.trim();
  const mark = /^(?:`{3,}|~{3,})/.exec(text)?.[0];
  if (mark === undefined) return open;
  if (open === undefined) return text.includes("`", mark.length) ? undefined : mark;
  return mark === text && mark.startsWith(open) ? undefined : open;
}

/** The lines without HTML comments, numbered as before. A server that is commented out is not trusted. */
function withoutComments(text: string): string[] {
  let fence: string | undefined;
  let inComment = false;
  return text.split("\n").map((line) => {
    if (!inComment) fence = fenceAfter(line, fence);
    if (fence !== undefined) return line;
    let kept = "";
    for (let from = 0; ; ) {
      const mark = line.indexOf(inComment ? "-->" : "<!--", from);
      if (!inComment) kept += line.slice(from, mark === -1 ? undefined : mark);
      if (mark === -1) return kept;
      from = mark + (inComment ? 3 : 4);
      if (!inComment && line[mark - 1] === "`") kept += "<!--";
      else inComment = !inComment;
    }
  });
}
