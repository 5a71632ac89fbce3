/** Reads a JSON array of texts and prints each one's search terms, so that the table is keyed as the index is. */
import { splitChunks, splitWords, toTerm } from "../../src/search/keywords/terms.ts";

const texts: string[] = await Bun.stdin.json();
await Bun.write(Bun.stdout, JSON.stringify(texts.map((text) => splitChunks(text).flatMap(splitWords).map(toTerm))));
