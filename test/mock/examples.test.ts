import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SCHEMA_FILE } from "../../scripts/config-schema.ts";
import { openDataFile, parseDataText } from "../../src/data/data-file.ts";
import { parseConfig } from "../../src/mock/load.ts";
import { schemaIssues } from "../../src/toolset/validate.ts";
import { ROOT } from "../support/binary.ts";
import { scratch } from "../support/scratch.ts";
import { rawServer, sdkServer } from "../support/server.ts";
import { textOf } from "./serve.ts";

const example = (name) => join(ROOT, "examples", name);

test.each(["weather.json", "flaky.yaml", "support-story.yaml"])("%s fits the JSON Schema", async (name) => {
  const { value } = await openDataFile(example(name), "the example");
  expect(schemaIssues(JSON.parse(readFileSync(SCHEMA_FILE, "utf8")), value)).toEqual([]);
});

test("every config in docs/mock.md loads", async () => {
  const blocks = [...readFileSync(join(ROOT, "docs", "mock.md"), "utf8").matchAll(/```yaml\n(.*?)```/gs)];
  const folder = scratch({ "chart.png": "x", "guide.md": "x" });
  expect(blocks.length).toBeGreaterThan(4);
  for (const [, text] of blocks) parseConfig((await parseDataText(text, "mock.md", "the block")).value, folder);
});

test.each(["v1", "v2"])("weather.json serves the %s client", async (sdk) => {
  await using server = await sdkServer(sdk, ["mock", "--config", example("weather.json")]);
  const { client } = server;
  const call = (name, city) => client.callTool({ name, arguments: { city } });
  expect(client.getServerVersion()).toMatchObject({ name: "weather-mock", version: "1.0.0" });
  expect((await client.listTools()).tools).toHaveLength(2);
  expect(textOf(await call("get_forecast", "Oslo"))).toBe("Forecast for Oslo: 30C, clear skies.");
  expect((await call("get_forecast", "Atlantis")).isError).toBe(true);
  expect((await call("get_conditions", "Oslo")).structuredContent.humidity).toBeWithin(0, 101);
  expect((await client.readResource({ uri: "weather://alerts/Oslo" })).contents[0].text).toBe("No alerts for Oslo.");
  expect((await client.getPrompt({ name: "packing_list", arguments: { city: "Oslo" } })).messages).toHaveLength(1);
});

test("flaky.yaml fails as its descriptions say", async () => {
  await using server = rawServer(["--config", example("flaky.yaml")]);
  await server.initialize();
  const sku = { sku: "A1" };
  expect((await server.call("get_stock", sku)).error.code).toBe(-32603);
  expect((await server.call("get_stock", sku)).result.isError).toBe(true);
  expect((await server.call("get_stock", sku)).result.structuredContent).toEqual({ sku: "A1", inStock: 12 });
  expect(textOf(await server.call("build_report"))).toHaveLength(100_000);

  const ids = Array.from({ length: 30 }, () => server.start("tools/call", { name: "get_price", arguments: sku }));
  expect(textOf(await server.call("reserve_item", sku))).toBe("Reserved A1.");
  const dropped = server.events("fault").map(({ id }) => id);
  await Promise.all(ids.filter((id) => !dropped.includes(id)).map(server.reply));
  expect(dropped.length).toBeWithin(4, 17);

  for (const _ of ["hangs", "exits"]) server.start("tools/call", { name: "reserve_item", arguments: sku });
  expect(await server.exited).toBe(1);
  expect(server.events("fault").slice(-2)).toMatchObject([{ do: "hang" }, { do: "exit" }]);
});

test("support-story.yaml can be carried out from the customer's address and the answers alone", async () => {
  await using server = await sdkServer("v1", ["--config", example("support-story.yaml")]);
  const call = async (name, args) => (await server.client.callTool({ name, arguments: args })).structuredContent;
  expect((await server.client.listTools()).tools).toHaveLength(108);

  const [customer] = (await call("users_search_users", { query: "jordan@example.com" })).users;
  const { orders } = await call("orders_list_orders", { customer_id: customer.id });
  const order = orders.find(({ status }) => status !== "delivered");
  const tracking = await call("orders_track_order", { order_id: order.id });
  const { charges } = await call("payments_list_charges", { customer_id: customer.id });
  const paid = charges
    .filter(({ order_id }) => order_id === order.id)
    .sort((a, b) => a.created_at.localeCompare(b.created_at));
  expect(paid.map(({ amount }) => amount / 100)).toEqual([order.total, order.total]);

  expect(await call("payments_refund_charge", { charge_id: paid[1].id })).toMatchObject({
    charge_id: "ch_9002",
    amount: 12999,
  });
  const { key } = await call("jira_create_ticket", { project: "SUPPORT", summary: "Charged twice" });
  expect((await call("slack_send_message", { channel: "#customer-ops", text: key })).ok).toBe(true);
  const mail = { to: [customer.email], subject: "Your refund", body: `Due ${tracking.estimated_delivery}` };
  expect(await call("email_send_email", mail)).toMatchObject({ to: ["jordan@example.com"], status: "sent" });
  expect(await call("payments_get_balance", {})).toMatchObject({ ok: true, domain: "payments" });
});
