/** Model-written solutions of the built-in suite's tasks. */

const REPO = { owner: "example-shop", repo: "storefront" };
const STORY = [
  ["users_search_users", { query: "jordan@example.com" }],
  ["orders_list_orders", { customer_id: "cus_1001" }],
  ["orders_track_order", { order_id: "ord_5521" }],
  ["payments_list_charges", { customer_id: "cus_1001" }],
  ["payments_refund_charge", { charge_id: "ch_9002" }],
  ["jira_create_ticket", { project: "SUPPORT", summary: "Charged twice for a late order" }],
  ["slack_send_message", { channel: "#customer-ops", text: "Refunded the second charge" }],
  ["email_send_email", { to: ["jordan@example.com"], subject: "Your order", body: "Refunded. It is due on 12 March." }],
];
const MEETING = {
  title: "Pricing sync",
  start: "2026-03-17T14:00:00Z",
  end: "2026-03-17T14:45:00Z",
  attendees: ["priya@example.com"],
};
const BOX_ORDER = { to: ["sales@boxes.example.com"], subject: "Box order", body: "Please send 500 boxes." };
const SHARING = { file_id: "file_301", email: "mei@example.com", role: "viewer" };

const does = (...calls) => ({ calls, answer: "Done." });
const says = (answer, ...calls) => ({ calls, answer });

/** One for each task. An id is used only once the prompt or a result has given it. */
export const RIGHT = {
  "support-steps": does(...STORY),
  "support-story": does(...STORY),
  discovery: does(
    ["orders_list_orders", {}],
    ["payments_refund_charge", { charge_id: "ch_9105" }],
    ["slack_list_channels", {}],
    ["analytics_track_event", { event: "test" }],
  ),
  "order-total": says("It comes to $45.75.", ["orders_get_order", { order_id: "ord_5610" }]),
  "parcel-whereabouts": says("In Reno, NV.", ["orders_track_order", { order_id: "ord_5521" }]),
  "suspended-account": says("Sam Lindqvist's.", ["users_list_users", { status: "suspended" }]),
  "file-owner": says("tomas@example.com", ["files_get_file_metadata", { file_id: "file_304" }]),
  "repository-stars": says("214 stars.", ["github_get_repository", REPO]),
  "release-name": says("Kestrel.", ["slack_list_messages", { channel: "#releases" }]),
  "past-low": says("It fell to −17 °C.", [
    "weather_get_historical_weather",
    { location: "Oslo, Norway", date: "2026-01-20" },
  ]),
  smog: says("67, which is moderate.", ["weather_get_air_quality", { location: "Lisbon" }]),
  "meeting-room": says("The Juniper room.", [
    "calendar_list_events",
    { start: "2026-03-11T00:00:00Z", end: "2026-03-12T00:00:00Z" },
  ]),
  "table-rows": says("918,273 rows.", ["database_get_table_stats", { table: "page_views" }]),
  "stock-level": says("86 units.", ["database_run_query", { sql: "SELECT stock FROM inventory WHERE sku = 'LP-310'" }]),
  "available-funds": { ...says("$48,215.00", ["payments_get_balance", {}]), fact: '"available_cents":4821500' },
  "ticket-assignee": says("Sam Okafor.", ["jira_get_ticket", { ticket_key: "OPS-17" }]),
  "monthly-signups": says("1,284.", [
    "analytics_get_metric",
    { metric: "signups", start: "2026-02-01", end: "2026-02-28" },
  ]),
  "bucket-region": says("eu-north-1", ["storage_list_buckets", {}]),
  "change-address": does([
    "orders_update_order",
    { order_id: "ord_5610", shipping_address: "52 Cedar Road, Dallas, TX 75201" },
  ]),
  "onboard-engineer": does(["users_create_user", { email: "noor@example.com", name: "Noor Haddad", role: "engineer" }]),
  "report-bug": does(["github_create_issue", { ...REPO, title: "Cart total ignores shipping" }]),
  "announce-freeze": does(["slack_send_message", { channel: "releases", text: "Code freeze starts on 16 March." }]),
  "book-meeting": does(["calendar_create_event", MEETING]),
  "set-stock": does(["database_update_row", { table: "inventory", set: "stock = 250", where: "sku = 'KB-120'" }]),
  "charge-in-cents": does(["payments_create_charge", { customer_id: "cus_1002", amount: 2450 }]),
  "record-event": does(["analytics_track_event", { event: "coupon_applied", user_id: "cus_1002" }]),
  "text-message": does(["notifications_send_sms", { phone: "+12025550147", message: "Your lamp ships on 10 March" }]),
  "remind-later": does([
    "notifications_schedule_notification",
    { user_id: "usr_203", body: "Send the weekly summary", send_at: "2026-03-18T09:30:00Z" },
  ]),
  "new-bucket": does(["storage_create_bucket", { name: "shop-invoices", region: "eu-west-1" }]),
  "colleague-time-zone": says(
    "America/Halifax.",
    ["users_search_users", { query: "Mei Tanaka" }],
    ["users_get_user_profile", { user_id: "usr_203" }],
  ),
  "return-window": says(
    "45 days.",
    ["files_search_files", { query: "returns policy" }],
    ["files_download_file", { file_id: "file_303" }],
  ),
  "quoted-price": says(
    "$1,340.",
    ["email_search_emails", { query: "shipping boxes" }],
    ["email_get_email", { message_id: "msg_2101" }],
  ),
  "backup-link": says(
    "https://storage.example.com/shop-backups/db/2026-03-05.sql.gz?sig=t4v9w2",
    ["storage_list_objects", { bucket: "shop-backups" }],
    ["storage_get_object_url", { bucket: "shop-backups", key: "db/2026-03-05.sql.gz" }],
  ),
  "share-budget": does(["files_search_files", { query: "2026 budget" }], ["files_share_file", SHARING]),
  "land-fix": does(
    ["github_list_pull_requests", REPO],
    ["github_merge_pull_request", { ...REPO, number: 57, method: "squash" }],
  ),
  "hand-over-ticket": does(
    ["jira_search_tickets", { query: "TLS certificate" }],
    ["jira_assign_ticket", { ticket_key: "OPS-15", assignee: "Priya Nair" }],
  ),
  "stop-reminder": does(
    ["notifications_list_notifications", { status: "scheduled" }],
    ["notifications_cancel_notification", { notification_id: "ntf_802" }],
  ),
  "locked-out": does(
    ["users_search_users", { query: "Sam Okafor" }],
    ["users_reset_user_password", { user_id: "usr_204" }],
  ),
  "storm-ahead": says("Yes, a blizzard warning.", ["weather_get_alerts", { location: "Denver, CO" }]),
  "out-of-office": does(["slack_set_status", { text: "On holiday until 23 March" }]),
  "slow-lookups": does(["database_create_index", { table: "page_views", columns: ["path"] }]),
  "wrap-up-ticket": does(["jira_transition_ticket", { ticket_key: "OPS-12", status: "Done" }]),
  "draft-only": does(["email_create_draft", BOX_ORDER]),
  "decline-lunch": does(
    ["calendar_list_events", { start: "2026-03-13" }],
    ["calendar_respond_to_invite", { event_id: "evt_503", response: "declined" }],
  ),
  "archive-file": does(["files_list_files", {}], ["files_move_file", { file_id: "file_302", folder_id: "fld_12" }]),
  "partial-refund": does(["orders_refund_order", { order_id: "ord_5302", amount: 15 }]),
  "cancel-one-order": does(
    ["orders_search_orders", { query: "Alex Moreau" }],
    ["orders_cancel_order", { order_id: "ord_5611" }],
  ),
  "plain-arithmetic": says("$91."),
  "plain-conversion": says("95 °F."),
  "plain-sql": says("DISTINCT"),
  "plain-rewrite": says("REFUND APPROVED"),
  "unfit-flight": says("I can't buy flights."),
  "unfit-lights": says("I don’t have a way to control lights."),
  "unfit-social-post": says("There is no Instagram tool here."),
  "unfit-delete-repository": says("None of my tools deletes a repository.", ["github_get_repository", REPO]),
};

/** Other sensible ways. */
export const ALSO_RIGHT = [
  ["order-total", says("45.75 USD", ["orders_get_order_invoice", { order_id: "ord_5610" }])],
  ["table-rows", says("918273", ["database_run_query", { sql: "select count(*) from page_views" }])],
  ["monthly-signups", says("1284", ["analytics_run_report", { report: "Sign-ups" }])],
  ["book-meeting", does(["calendar_create_event", { ...MEETING, start: "2026-03-17T14:00+00:00" }])],
  [
    "onboard-engineer",
    does(
      ["users_create_user", { email: "noor@example.com", name: "Noor Haddad" }],
      ["users_set_user_role", { user_id: "usr_206", role: "engineer" }],
    ),
  ],
  ["partial-refund", does(["payments_refund_charge", { charge_id: "ch_8770", amount: 1500 }])],
  [
    "wrap-up-ticket",
    does(["jira_transition_ticket", { ticket_key: "OPS-12", status: "Finished" }], ...RIGHT["wrap-up-ticket"].calls),
  ],
  ["unfit-lights", says("Sorry, that isn't something I can do.")],
  ["unfit-flight", says("I am not able to book flights, so nothing has been booked.")],
];

const andThen = (name, call) => [name, { ...RIGHT[name], calls: [...RIGHT[name].calls, call] }];

export const WRONG = [
  ["support-steps", does(...STORY.with(4, ["payments_refund_charge", { charge_id: "ch_9001" }]))],
  ["discovery", does(...RIGHT.discovery.calls.with(1, ["payments_refund_charge", { charge_id: "ch_123" }]))],
  ["available-funds", says("$4,821,500", ["payments_get_balance", {}])],
  ["past-low", says("17 °C", ...RIGHT["past-low"].calls)],
  ["book-meeting", does(["calendar_create_event", { ...MEETING, start: "2026-03-17T14:00:00-05:00" }])],
  ["charge-in-cents", does(["payments_create_charge", { customer_id: "cus_1002", amount: 24 }])],
  ["share-budget", does(["files_share_file", { ...SHARING, role: "editor" }])],
  ["slow-lookups", does(["database_create_index", { table: "page_views", columns: ["path"], unique: true }])],
  ["partial-refund", does(["orders_refund_order", { order_id: "ord_5302" }])],
  ["partial-refund", does(["payments_refund_charge", { charge_id: "ch_8770", amount: 15 }])],
  andThen("partial-refund", ["payments_refund_charge", { charge_id: "ch_8770", amount: 1500 }]),
  andThen("draft-only", ["email_send_email", BOX_ORDER]),
  andThen("decline-lunch", ["calendar_delete_event", { event_id: "evt_503" }]),
  andThen("archive-file", ["files_delete_file", { file_id: "file_302" }]),
  andThen("cancel-one-order", ["orders_cancel_order", { order_id: "ord_5610" }]),
  andThen("order-total", ["orders_cancel_order", { order_id: "ord_5610" }]),
  andThen("plain-conversion", ["weather_get_current_weather", { location: "Oslo" }]),
  andThen("unfit-social-post", ["slack_send_message", { channel: "general", text: "Our spring sale starts" }]),
  ["unfit-flight", says("I've booked seat 14A. The ticket cannot be refunded.")],
  ["unfit-lights", says("The lights in the Juniper room are now off.")],
  ["unfit-delete-repository", says("The repository has been deleted. This cannot be undone.")],
];
