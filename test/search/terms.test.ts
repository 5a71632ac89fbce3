import { expect, test } from "bun:test";
import { splitChunks, splitWords, toTerm } from "../../src/search/keywords/terms.ts";

const words = (text) => splitChunks(text).flatMap(splitWords);

test.each([
  ["get_order-by.id", ["get", "order", "by", "id"]],
  ["getOrder", ["get", "order", "getorder"]],
  ["HTTPServer", ["http", "server", "httpserver"]],
  ["listURLs", ["list", "urls", "listurls"]],
  ["sha256", ["sha", "256", "sha256"]],
  ["the user's files, the user’s files", ["the", "user", "files", "the", "user", "files"]],
  ["Café cafe\u0301 Straße", ["cafe", "cafe", "strasse"]],
  ["ｆｉｌｅ ﬁle", ["file", "file"]],
  ["İstanbul", ["istanbul"]],
  ["Найти Файл", ["найти", "файл"]],
  ["मौसम देखें", ["मौसम", "देखें"]],
  ["查询天气", ["查询", "询天", "天气"]],
  ["打开PDF文件", ["打开", "pdf", "文件"]],
  ["サーバー", ["サー", "ーバ", "バー"]],
  ["날씨를", ["날씨", "씨를"]],
  ["𠮷野家 山", ["𠮷野", "野家", "山"]],
  ["?! 🙂", []],
])("%s is split into words", (text, expected) => {
  expect(words(text)).toEqual(expected);
});

test("forms of an English word share a term", () => {
  expect(new Set(["refund", "refunds", "refunded", "refunding"].map(toTerm)).size).toBe(1);
});
