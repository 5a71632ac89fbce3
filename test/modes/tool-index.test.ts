import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { catalogTools } from "../../src/catalog/source.ts";
import { searchTools } from "../../src/modes/tool-index.ts";
import { FUZZ_TIMEOUT, fuzz } from "../support/fuzz.ts";

const BUILT_IN = catalogTools();
const LARGE = catalogTools(3000);

const tool = (name, description, inputSchema = { type: "object" }) => ({
  definition: { name, description, inputSchema },
});
const find = async (tools, query, most = 5) =>
  (await searchTools(tools, query, most)).hits.map((hit) => hit.tool.definition.name);

describe("the built-in tools", () => {
  test.each([
    ["refund a payment", "payments_refund_charge"],
    ["send a slack message", "slack_send_message"],
    ["getOrderInvoice", "orders_get_order_invoice"],
    ["cancelling orders", "orders_cancel_order"],
    ["where is my package", "orders_track_order"],
    ["I forgot my passcode", "users_reset_user_password"],
    ["wether forcast", "weather_get_forecast"],
    ["craete a calender event", "calendar_create_event"],
    ["resched meeting", "calendar_update_event"],
  ])("%s finds %s first", async (query, name) => {
    expect((await find(BUILT_IN, query))[0]).toBe(name);
  });

  test("everyday wording finds both refunds", async () => {
    const found = await find(BUILT_IN, "give the customer their money back", 2);
    expect(found.sort()).toEqual(["orders_refund_order", "payments_refund_charge"]);
  });

  test("each request of a long query gets a place", async () => {
    const query =
      "Hello there! Look at the calendar events for next week and list the meetings and appointments on my agenda. " +
      "Then send an SMS. Finally, merge the pull request.";
    const wanted = ["calendar_list_events", "notifications_send_sms", "github_merge_pull_request"];
    expect(await find(BUILT_IN, query)).toEqual(expect.arrayContaining(wanted));
  });

  test.each([
    ...["", " \n", "zzzzqqqq", "xyzzy plugh", "asdf qwerty", "qwxz123", "???", "🙂", "constructor_zz9"],
    ...[
      "the flibber of a jabberwock",
      "lorem ipsum dolor",
      "purple elephant banana",
      "zebra",
      "nonexistent gibberish",
      "xyz",
      "aaa bbb",
      "香蕉",
    ],
  ])("%p finds nothing", async (query) => {
    expect(await find(BUILT_IN, query)).toEqual([]);
  });

  test("a part of a word falls back to a substring, names before descriptions", async () => {
    expect((await find(BUILT_IN, "EFUN")).slice(0, 2)).toEqual(["orders_refund_order", "payments_refund_charge"]);
    expect(await find([tool("a", "an xqzzy"), tool("b", "other"), tool("xqzzy")], "qzz")).toEqual(["xqzzy", "a"]);
  });

  test("a substring does not run from one tool's text into the next", async () => {
    expect(await find([tool("é_qzx"), tool("jzq"), tool("wxjzw")], "xjz")).toEqual(["wxjzw"]);
  });
});

describe("an exact name", () => {
  test("ranks first", async () => {
    for (const { definition } of LARGE.filter((_, at) => at < 108 || at % 20 === 0)) {
      expect(await find(LARGE, definition.name, 1)).toEqual([definition.name]);
    }
  });

  test("beats a name that differs only in case or punctuation, which beats a name behind a prefix", async () => {
    const tools = ["x___get_item", "get-item", "get_item", "getItem"].map((name) => tool(name, "Get item."));
    expect(await find(tools, "get_item")).toEqual(["get_item", "get-item", "getItem", "x___get_item"]);
    expect((await find(tools, " getItem "))[0]).toBe("getItem");
  });

  test("is found in its natural form behind a gateway prefix", async () => {
    const tools = [tool("orders___get_order_order", "Get orders."), tool("orders___get_order")];
    expect((await searchTools(tools, "orders_get_order", 1)).hits[0]).toEqual({ tool: tools[1], score: 2 });
  });
});

describe("any tools", () => {
  test("are found by words that they do not hold", async () => {
    const tools = [
      tool("get_forecast", "Weather outlook."),
      tool("delete_image", "Delete an image."),
      tool("book_flight"),
    ];
    expect((await find(tools, "erase the photo"))[0]).toBe("delete_image");
    expect((await find(tools, "airline"))[0]).toBe("book_flight");
    expect((await find(tools, "will it rain"))[0]).toBe("get_forecast");
  });

  test.each([
    ["明天的天气", "查询城市天气预报"],
    ["ファイル検索", "ファイルを探します"],
    ["날씨", "오늘의 날씨를 알려줍니다"],
    ["อากาศ", "พยากรณ์อากาศวันนี้"],
    ["ПОГОДА завтра", "Какая погода"],
    ["meteo demain", "Prévisions météo"],
    ["train tickets", "查询火车余票"],
    ["明天的天气", "Get the weather forecast."],
  ])("%s finds %s", async (query, description) => {
    expect(await find([tool("a", "发送邮件"), tool("b", description)], query)).toEqual(["b"]);
  });

  test.each([
    ["a nested name", { properties: { a: { items: { properties: { zorbleCount: {} } } } } }],
    ["an enum value", { properties: { a: { anyOf: [{ type: "null" }, { enum: [1, null, "zorble"] }] } } }],
    ["a constant", { oneOf: [{ properties: { kind: { const: "zorble" } } }] }],
    [
      "a description behind $ref",
      { properties: { a: { $ref: "#/$defs/a" } }, $defs: { a: { description: "Zorbles" } } },
    ],
    ["a parameter called description", { properties: { description: { description: "zorble" } } }],
  ])("are found by %s", async (_, schema) => {
    expect(await find([tool("a"), tool("b", undefined, schema)], "zorble")).toEqual(["b"]);
  });

  test("rank by where a word stands: name, description, parameter name, parameter description", async () => {
    const withParameter = (name, description) => ({ properties: { [name]: { description } } });
    const tools = [
      tool("q_qq", "qq", withParameter("qq", "zorble")),
      tool("r_qq", "qq", withParameter("zorble", "qq")),
      tool("s_qq", "zorble", withParameter("qq", "qq")),
      tool("t_zorble", "qq", withParameter("qq", "qq")),
    ];
    expect(await find(tools, "zorble")).toEqual(["t_zorble", "s_qq", "r_qq", "q_qq"]);
  });

  test("keep their order when they tie, however many are asked for", async () => {
    const tools = Array.from({ length: 500 }, (_, at) => tool(`t_${9000 - at}`, "Send a letter."));
    expect(await find(tools, "letter", 1000)).toEqual(tools.map(({ definition }) => definition.name));
  });

  test("may have a schema that holds itself, or fields of the wrong type", async () => {
    const schema = { properties: {}, enum: 5, items: null, description: 7 };
    schema.properties.zorble = schema;
    expect(await find([tool("a", 5, null), tool("b", null, schema)], "zorble")).toEqual(["b"]);
    expect(await find([], "zorble")).toEqual([]);
  });
});

describe("properties", () => {
  const vocabulary = [...new Set(LARGE.flatMap(({ definition }) => definition.description.split(" ")))];
  const phrase = fc.array(fc.oneof(fc.constantFrom(...vocabulary), fc.string({ unit: "binary" })), { maxLength: 12 });

  test(
    "hits are distinct, in order, and the start of any longer answer",
    async () => {
      const property = fc.asyncProperty(phrase, fc.integer({ min: 1, max: 300 }), async (words, most) => {
        const { hits: all } = await searchTools(LARGE, words.join(" "), 400);
        const scores = all.map(({ score }) => score);
        expect(scores.every((score, at) => score > 0 && score <= (scores[at - 1] ?? 2))).toBe(true);
        expect(new Set(all.map((hit) => hit.tool)).size).toBe(all.length);
        expect(await find(LARGE, words.join(" "), most)).toEqual(
          all.slice(0, most).map((hit) => hit.tool.definition.name),
        );
      });
      await fuzz(property, 150);
    },
    FUZZ_TIMEOUT,
  );

  test(
    "any name finds its own tool first",
    async () => {
      const names = fc.uniqueArray(
        fc.oneof(fc.string(), fc.string({ unit: "binary" })).filter((name) => name.trim() !== ""),
      );
      const property = fc.asyncProperty(names, async (all) => {
        const tools = all.map((name) => tool(name, all.join(" ")));
        for (const name of all) expect(await find(tools, name, 1)).toEqual([name]);
      });
      await fuzz(property, 100);
    },
    FUZZ_TIMEOUT,
  );
});

describe("weak", () => {
  const isWeak = async (tools, query, most = 5) => (await searchTools(tools, query, most)).weak;

  test.each([
    "run shell command execute code python",
    "run a shell command",
    "create a playlist",
    "book a flight to Rome",
    "Hi! Anna gets married in Florence on 12 June and I still need a hotel for three nights. Any ideas?",
  ])("marks %p, whose hits still come back", async (query) => {
    for (const most of [1, 5, 50]) {
      const { hits, weak } = await searchTools(BUILT_IN, query, most);
      expect([weak, hits.length > 0]).toEqual([true, true]);
    }
  });

  test.each([
    "refund a payment",
    "where is my package",
    "wether forcast",
    "Poor Bob has been locked out since 8am and has a demo in Chicago at noon. Can you reset his password?",
  ])("spares %p", async (query) => {
    expect(await isWeak(BUILT_IN, query)).toBe(false);
  });

  test("depends on the tools, however many there are", async () => {
    const shell = tool("run_command", "Run a command in a shell.");
    for (const others of [BUILT_IN.slice(0, 1), BUILT_IN.slice(0, 4), BUILT_IN]) {
      expect(await isWeak(others, "execute a shell command")).toBe(true);
    }
    for (const others of [[], BUILT_IN.slice(0, 4), LARGE, Array(9).fill(shell)]) {
      expect(await isWeak([...others, shell], "execute a shell command")).toBe(false);
    }
  });

  test("spares an exact name and a match in another language, and marks an empty answer", async () => {
    const tools = [tool("the"), tool("a1", "发送邮件"), tool("b1", "查询城市天气预报")];
    expect(await isWeak(tools, "the")).toBe(false);
    expect(await isWeak(tools, "明天的天气预报")).toBe(false);
    expect(await isWeak(tools, "zzzzqqqq")).toBe(true);
    expect(await isWeak([], "refund")).toBe(true);
  });
});
