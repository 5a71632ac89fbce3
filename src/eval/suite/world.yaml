# What the tools answer in the built-in suite: a made-up shop on 9 March 2026. It is model-written, and all of it is fiction.
#
# This file is read as the continuation of examples/support-story.yaml, whose anchors it uses. For a tool that both name,
# the cases here come first. A write is confirmed, but does not change what later calls read.

x-people:
  - &priya {
      id: usr_201,
      name: Priya Nair,
      email: priya@example.com,
      phone: "+12025550101",
      role: admin,
      status: active,
      last_sign_in: "2026-03-09",
    }
  - &tomas {
      id: usr_202,
      name: Tomas Berg,
      email: tomas@example.com,
      phone: "+12025550102",
      role: engineer,
      status: active,
      last_sign_in: "2026-03-06",
    }
  - &mei {
      id: usr_203,
      name: Mei Tanaka,
      email: mei@example.com,
      phone: "+12025550103",
      role: support,
      status: active,
      last_sign_in: "2026-03-08",
    }
  - &sam-o {
      id: usr_204,
      name: Sam Okafor,
      email: sam.okafor@example.com,
      phone: "+12025550104",
      role: support,
      status: active,
      last_sign_in: "2026-02-27",
    }
  - &sam-l {
      id: usr_205,
      name: Sam Lindqvist,
      email: sam.lindqvist@example.com,
      phone: "+12025550105",
      role: engineer,
      status: suspended,
      last_sign_in: "2025-11-21",
    }
  - &alex {
      id: cus_1002,
      name: Alex Moreau,
      email: alex@example.com,
      phone: "+12025550147",
      role: customer,
      status: active,
      last_sign_in: "2026-03-08",
    }

x-more-orders:
  - &lamp-order
    id: ord_5610
    customer_id: cus_1002
    status: paid
    placed_at: "2026-03-08T10:12:00Z"
    items: [{ sku: LP-310, name: Desk lamp, quantity: 1, price: 45.75 }]
    total: 45.75
    currency: usd
    shipping_address: 7 Birch Lane, Austin, TX 78701
    promised_by: "2026-03-13"
    charge_ids: [ch_9105]
  - &keyboard-order
    <<: *lamp-order
    id: ord_5611
    status: pending
    placed_at: "2026-03-08T18:40:00Z"
    items: [{ sku: KB-120, name: Keyboard, quantity: 1, price: 74 }]
    total: 74
    charge_ids: []
  - &stand-order
    <<: *lamp-order
    id: ord_5302
    status: delivered
    placed_at: "2026-02-16T08:20:00Z"
    items: [{ sku: MS-045, name: Monitor stand, quantity: 1, price: 62 }]
    total: 62
    promised_by: "2026-02-20"
    charge_ids: [ch_8770]

x-more-charges:
  - &lamp-charge {
      <<: *first-charge,
      id: ch_9105,
      customer_id: cus_1002,
      order_id: ord_5610,
      amount: 4575,
      created_at: "2026-03-08T10:12:02Z",
    }
  - &stand-charge {
      <<: *lamp-charge,
      id: ch_8770,
      order_id: ord_5302,
      amount: 6200,
      created_at: "2026-02-16T08:20:03Z",
    }

x-files:
  - &budget {
      id: file_301,
      name: Budget 2026.xlsx,
      folder_id: fld_10,
      owner: priya@example.com,
      size_bytes: 48211,
      modified: "2026-03-03",
    }
  - &old-budget {
      id: file_302,
      name: Budget 2025.xlsx,
      folder_id: fld_10,
      owner: priya@example.com,
      size_bytes: 45102,
      modified: "2025-12-18",
    }
  - &policy {
      id: file_303,
      name: Returns policy.txt,
      folder_id: fld_11,
      owner: mei@example.com,
      size_bytes: 88,
      modified: "2026-02-10",
    }
  - &notes {
      id: file_304,
      name: Offsite notes.txt,
      folder_id: fld_11,
      owner: tomas@example.com,
      size_bytes: 46,
      modified: "2026-01-22",
    }
  - &finance { id: fld_10, name: Finance, type: folder }
  - &team { id: fld_11, name: Team, type: folder }
  - &archive { id: fld_12, name: Archive, type: folder }

x-github:
  - &repo { owner: example-shop, name: storefront, description: The web shop, default_branch: main, stars: 214 }
  - &coupon-issue { number: 41, title: Coupon field rejects lower case, state: open, author: mei, labels: [bug] }
  - &logo-issue { number: 38, title: Logo is blurry on tablets, state: closed, author: priya, labels: [design] }
  - &coupon-pull {
      number: 57,
      title: Accept lower-case coupon codes,
      state: open,
      author: tomas,
      head: fix-coupons,
      base: main,
    }
  - &dark-pull { number: 58, title: Add a dark theme, state: open, author: priya, head: dark-theme, base: main }
  - &last-commit { sha: 9f3c2ab, author: Tomas Berg, date: "2026-03-06T16:20:00Z", message: Cache product thumbnails }
  - &logo-commit { sha: 41d07ee, author: Priya Nair, date: "2026-03-04T11:05:00Z", message: Serve the logo as SVG }

x-channels:
  - &general { id: C0100, name: general, topic: Company news, members: 5 }
  - &customer-ops { id: C0142, name: customer-ops, topic: Customers who need help, members: 3 }
  - &releases { id: C0177, name: releases, topic: What ships and when, members: 4 }

x-events:
  - &review {
      id: evt_501,
      title: Roadmap review,
      start: "2026-03-11T10:00:00Z",
      end: "2026-03-11T11:00:00Z",
      location: Juniper room,
      organizer: me@example.com,
      attendees: [priya@example.com, tomas@example.com],
    }
  - &supplier-call {
      id: evt_502,
      title: Supplier call,
      start: "2026-03-12T15:00:00Z",
      end: "2026-03-12T15:30:00Z",
      location: Phone,
      organizer: me@example.com,
      attendees: [mei@example.com],
    }
  - &lunch {
      id: evt_503,
      title: Team lunch,
      start: "2026-03-13T12:00:00Z",
      end: "2026-03-13T13:00:00Z",
      location: Canteen,
      organizer: priya@example.com,
      attendees: [me@example.com, mei@example.com],
      your_response: none,
    }

x-rows:
  - &headphones-row { sku: HP-200, name: Wireless headphones, stock: 37 }
  - &cable-row { sku: CB-010, name: USB-C cable, stock: 412 }
  - &lamp-row { sku: LP-310, name: Desk lamp, stock: 86 }
  - &keyboard-row { sku: KB-120, name: Keyboard, stock: 0 }
  - &stand-row { sku: MS-045, name: Monitor stand, stock: 19 }

x-emails:
  - &quote {
      id: msg_2101,
      from: sales@boxes.example.com,
      subject: Quote for shipping boxes,
      date: "2026-03-09T08:15:00Z",
      unread: true,
    }
  - &prize {
      id: msg_2102,
      from: winner@prizes.example.com,
      subject: You have won a cruise,
      date: "2026-03-08T23:02:00Z",
      unread: true,
    }
  - &agenda {
      id: msg_2103,
      from: priya@example.com,
      subject: Agenda for the roadmap review,
      date: "2026-03-06T13:30:00Z",
      unread: false,
    }

x-tickets:
  - &backup-ticket {
      key: OPS-12,
      summary: Nightly backup fails,
      status: In Progress,
      priority: High,
      assignee: Tomas Berg,
    }
  - &certificate-ticket {
      key: OPS-15,
      summary: Renew the TLS certificate,
      status: To Do,
      priority: Medium,
      assignee: null,
    }
  - &printer-ticket {
      key: OPS-17,
      summary: Label printer jams,
      status: In Progress,
      priority: Low,
      assignee: Sam Okafor,
    }
  - &gift-ticket {
      key: SUPPORT-317,
      summary: Gift card is not accepted,
      status: Open,
      priority: Medium,
      assignee: Mei Tanaka,
    }

x-notifications:
  - &renewal {
      id: ntf_801,
      user_id: cus_1002,
      body: Your trial ends soon,
      send_at: "2026-03-20T09:00:00Z",
      status: scheduled,
    }
  - &sale {
      id: ntf_802,
      user_id: cus_1002,
      body: The spring sale has begun,
      send_at: "2026-03-21T09:00:00Z",
      status: scheduled,
    }
  - &shipped {
      id: ntf_790,
      user_id: cus_1001,
      body: Your order has shipped,
      send_at: "2026-03-03T09:00:00Z",
      status: sent,
    }

x-objects:
  - &last-dump { key: db/2026-03-05.sql.gz, size_bytes: 73400320, modified: "2026-03-05T02:00:00Z" }
  - &older-dump { key: db/2026-03-04.sql.gz, size_bytes: 73138176, modified: "2026-03-04T02:00:00Z" }

x-more-matchers:
  - &absent { $exists: false }
  - &is-priya { $in: [usr_201, priya@example.com] }
  - &is-tomas { $in: [usr_202, tomas@example.com] }
  - &is-mei { $in: [usr_203, mei@example.com] }
  - &is-sam-o { $in: [usr_204, sam.okafor@example.com] }
  - &is-sam-l { $in: [usr_205, sam.lindqvist@example.com] }
  - &is-alex { $in: [cus_1002, alex@example.com] }
  - &is-customer { $in: [*is-jordan, *is-alex] }
  - &a-user { user_id: { $in: [*is-priya, *is-tomas, *is-mei, *is-sam-o, *is-sam-l, *is-customer, usr_206] } }
  - &an-unsent-order { order_id: { $in: [ord_5610, ord_5611] } }
  - &a-sent-order { order_id: { $in: [ord_5521, ord_4870, ord_5302] } }
  - &a-file { file_id: { $in: [file_301, file_302, file_303, file_304] } }
  - &the-repo { owner: { $regex: ^example-shop$, $options: i }, repo: { $regex: ^storefront$, $options: i } }
  - &a-channel { channel: { $regex: "^(#?(customer-ops|general|releases)|C0100|C0142|C0177)$" } }
  - &in-releases { channel: { $in: ["#releases", releases, C0177] } }
  - &in-general { channel: { $in: ["#general", general, C0100] } }
  - &in-customer-ops { channel: { $in: ["#customer-ops", customer-ops, C0142] } }
  - &in-oslo { location: { $regex: 'oslo|^59\.9', $options: i } }
  - &in-denver { location: { $regex: 'denver|^39\.7', $options: i } }
  - &in-lisbon { location: { $regex: 'lisbo|^38\.7', $options: i } }
  - &an-event { event_id: { $in: [evt_501, evt_502, evt_503] } }
  - &in-inventory { table: { $in: [inventory, public.inventory] } }
  - &in-page-views { table: { $in: [page_views, public.page_views] } }
  - &a-table { $in: [*in-inventory, *in-page-views] }
  - &an-email { message_id: { $in: [msg_2101, msg_2102, msg_2103] } }
  - &a-ticket { ticket_key: { $in: [OPS-12, OPS-15, OPS-17, SUPPORT-317, SUPPORT-318] } }
  - &is-signups { $regex: "sign.?up|registration", $options: i }
  - &in-february { start: { $regex: ^2026-02-01 }, end: { $regex: ^2026-(02-28|03-01) } }
  - &is-bucket { $in: [shop-backups, shop-images, shop-scratch] }

x-more-errors:
  - &already-sent { text: "Order {order_id} has already shipped.", isError: true }
  - &no-such-order { text: "No order has the id {order_id}. List or search the orders to find it.", isError: true }
  - &no-such-charge { text: "No charge has the id {charge_id}. List the charges to find it.", isError: true }
  - &no-customer { text: "No customer has the id {customer_id}. Search the users to find it.", isError: true }
  - &no-file { text: "No file has the id {file_id}. Search by name to find it.", isError: true }
  - &no-folder {
      text: "No folder has the id {folder_id}. The folders are fld_10 (Finance), fld_11 (Team) and fld_12 (Archive).",
      isError: true,
    }
  - &no-repo {
      text: "There is no repository {repo} of the owner {owner}. The only one is storefront, of example-shop.",
      isError: true,
    }
  - &no-channel {
      text: "No channel is called {channel}. The channels are general, customer-ops and releases.",
      isError: true,
    }
  - &no-station {
      text: "No weather station is near {location}. There are stations in Oslo, Denver and Lisbon.",
      isError: true,
    }
  - &no-event { text: "No event has the id {event_id}. List the events to find it.", isError: true }
  - &no-table { text: "No table is called {table}. The tables are inventory and page_views.", isError: true }
  - &no-email { text: "No email has the id {message_id}. Search the mailbox to find it.", isError: true }
  - &no-project { text: "No project has the key {project}. The projects are OPS and SUPPORT.", isError: true }
  - &no-ticket { text: "No ticket has the key {ticket_key}. Search the tickets to find it.", isError: true }
  - &no-report { text: "No report is called {report}. The only report is signups.", isError: true }
  - &no-bucket {
      text: "There is no such bucket. The buckets are shop-backups, shop-images and shop-scratch.",
      isError: true,
    }

worldTools:
  # Orders
  - name: orders_list_orders
    cases:
      - when: { customer_id: *absent, status: *absent }
        response: { json: { orders: [*keyboard-order, *lamp-order, *late-order, *stand-order, *old-order] } }
      - {
          when: { customer_id: *absent, status: delivered },
          response: { json: { orders: [*stand-order, *old-order] } },
        }
      - {
          when: { customer_id: *is-alex, status: *absent },
          response: { json: { orders: [*keyboard-order, *lamp-order, *stand-order] } },
        }
      - { when: { customer_id: *is-alex, status: delivered }, response: { json: { orders: [*stand-order] } } }
      - {
          when: { customer_id: { $in: [*is-alex, *absent] }, status: paid },
          response: { json: { orders: [*lamp-order] } },
        }
      - {
          when: { customer_id: { $in: [*is-alex, *absent] }, status: pending },
          response: { json: { orders: [*keyboard-order] } },
        }
      - { when: { customer_id: { $exists: true, $not: *is-customer } }, response: *no-customer }
  - name: orders_search_orders
    cases:
      - { when: { query: { $regex: 5610|lamp, $options: i } }, response: { json: { orders: [*lamp-order] } } }
      - { when: { query: { $regex: 5611|keyboard, $options: i } }, response: { json: { orders: [*keyboard-order] } } }
      - { when: { query: { $regex: 5302|monitor, $options: i } }, response: { json: { orders: [*stand-order] } } }
      - when: { query: { $regex: alex|moreau|cus_1002|birch, $options: i } }
        response: { json: { orders: [*keyboard-order, *lamp-order, *stand-order] } }
  - name: orders_get_order
    cases:
      - { when: { order_id: ord_5610 }, response: { json: *lamp-order } }
      - { when: { order_id: ord_5611 }, response: { json: *keyboard-order } }
      - { when: { order_id: ord_5302 }, response: { json: *stand-order } }
    response: *no-such-order
  - name: orders_track_order
    cases:
      - { when: *an-unsent-order, response: { json: { order_id: "{order_id}", status: not shipped yet } } }
      - when: { order_id: ord_5302 }
        response:
          { json: { order_id: ord_5302, tracking_number: PX47755180, status: delivered, delivered_on: "2026-02-19" } }
    response: *no-such-order
  - name: orders_get_order_invoice
    cases:
      - {
          when: { order_id: ord_5610 },
          response: { json: { id: inv_5610, order_id: ord_5610, total: 45.75, paid: 45.75, charge_ids: [ch_9105] } },
        }
      - {
          when: { order_id: ord_5611 },
          response: { json: { id: inv_5611, order_id: ord_5611, total: 74, paid: 0, charge_ids: [] } },
        }
      - {
          when: { order_id: ord_5302 },
          response: { json: { id: inv_5302, order_id: ord_5302, total: 62, paid: 62, charge_ids: [ch_8770] } },
        }
    response: *no-such-order
  - name: orders_create_order
    cases:
      - {
          when: { customer_id: *is-customer },
          response: { json: { id: ord_5612, customer_id: "{customer_id}", items: "{items}", status: pending } },
        }
    response: *no-customer
  - name: orders_update_order
    cases:
      - { when: *an-unsent-order, response: { json: { id: "{order_id}", updated: true } } }
      - { when: *a-sent-order, response: *already-sent }
    response: *no-such-order
  - name: orders_cancel_order
    cases:
      - { when: *an-unsent-order, response: { json: { id: "{order_id}", status: cancelled } } }
      - { when: *a-sent-order, response: *already-sent }
    response: *no-such-order
  - name: orders_refund_order
    cases:
      - { when: { order_id: ord_5611 }, response: { text: Order ord_5611 has not been paid for., isError: true } }
      - when: { $in: [*a-sent-order, *an-unsent-order] }
        response: { json: { id: re_7003, order_id: "{order_id}", status: succeeded } }
    response: *no-such-order

  # Users
  - name: users_list_users
    cases:
      - {
          when: { role: *absent, status: *absent },
          response: { json: { users: [*priya, *tomas, *mei, *sam-o, *sam-l, *customer, *alex] } },
        }
      - {
          when: { role: *absent, status: active },
          response: { json: { users: [*priya, *tomas, *mei, *sam-o, *customer, *alex] } },
        }
      - { when: { role: { $in: [engineer, *absent] }, status: suspended }, response: { json: { users: [*sam-l] } } }
      - { when: { status: { $in: [suspended, invited, deactivated] } }, response: { json: { users: [] } } }
      - { when: { role: engineer, status: active }, response: { json: { users: [*tomas] } } }
      - { when: { role: engineer }, response: { json: { users: [*tomas, *sam-l] } } }
      - { when: { role: admin }, response: { json: { users: [*priya] } } }
      - { when: { role: support }, response: { json: { users: [*mei, *sam-o] } } }
      - { when: { role: customer }, response: { json: { users: [*customer, *alex] } } }
    response:
      &no-role { text: "No role is called {role}. The roles are admin, engineer, support and customer.", isError: true }
  - name: users_search_users
    cases:
      - { when: { query: { $regex: priya|nair|usr_201, $options: i } }, response: { json: { users: [*priya] } } }
      - { when: { query: { $regex: tomas|berg|usr_202, $options: i } }, response: { json: { users: [*tomas] } } }
      - { when: { query: { $regex: mei|tanaka|usr_203, $options: i } }, response: { json: { users: [*mei] } } }
      - { when: { query: { $regex: okafor|usr_204, $options: i } }, response: { json: { users: [*sam-o] } } }
      - { when: { query: { $regex: lindqvist|usr_205, $options: i } }, response: { json: { users: [*sam-l] } } }
      - { when: { query: { $regex: '\bsam\b', $options: i } }, response: { json: { users: [*sam-l, *sam-o] } } }
      - { when: { query: { $regex: alex|moreau|cus_1002, $options: i } }, response: { json: { users: [*alex] } } }
  - name: users_get_user
    cases:
      - { when: { user_id: *is-priya }, response: { json: *priya } }
      - { when: { user_id: *is-tomas }, response: { json: *tomas } }
      - { when: { user_id: *is-mei }, response: { json: *mei } }
      - { when: { user_id: *is-sam-o }, response: { json: *sam-o } }
      - { when: { user_id: *is-sam-l }, response: { json: *sam-l } }
      - { when: { user_id: *is-alex }, response: { json: *alex } }
  - name: users_get_user_profile
    cases:
      - { when: { user_id: *is-priya }, response: { json: { <<: *priya, time_zone: Europe/London } } }
      - { when: { user_id: *is-tomas }, response: { json: { <<: *tomas, time_zone: Europe/Oslo } } }
      - { when: { user_id: *is-mei }, response: { json: { <<: *mei, time_zone: America/Halifax } } }
      - { when: { user_id: *is-sam-o }, response: { json: { <<: *sam-o, time_zone: America/Denver } } }
      - { when: { user_id: *is-sam-l }, response: { json: { <<: *sam-l, time_zone: Europe/Lisbon } } }
      - {
          when: { user_id: *is-alex },
          response: { json: { <<: *alex, customer_since: "2026-02-16", time_zone: America/Chicago } },
        }
  - { name: users_create_user, response: { json: { id: usr_206, email: "{email}", status: invited } } }
  - {
      name: users_update_user,
      cases: [{ when: *a-user, response: { json: { id: "{user_id}", updated: true } } }],
      response: *no-user,
    }
  - {
      name: users_delete_user,
      cases: [{ when: *a-user, response: { json: { id: "{user_id}", deleted: true } } }],
      response: *no-user,
    }
  - {
      name: users_reset_user_password,
      cases: [{ when: *a-user, response: { json: { id: "{user_id}", reset_link_sent: true } } }],
      response: *no-user,
    }
  - name: users_set_user_role
    cases:
      - { when: { role: { $not: { $regex: ^(admin|engineer|support|customer)$, $options: i } } }, response: *no-role }
      - { when: *a-user, response: { json: { id: "{user_id}", role: "{role}" } } }
    response: *no-user

  # Files
  - name: files_list_files
    cases:
      - { when: { mime_type: { $contains: folder } }, response: { json: { files: [*finance, *team, *archive] } } }
      - when: { folder_id: { $in: [root, "", *absent] } }
        response: { json: { files: [*finance, *team, *archive, *budget, *old-budget, *policy, *notes] } }
      - { when: { folder_id: fld_10 }, response: { json: { files: [*budget, *old-budget] } } }
      - { when: { folder_id: fld_11 }, response: { json: { files: [*policy, *notes] } } }
      - { when: { folder_id: fld_12 }, response: { json: { files: [] } } }
    response: *no-folder
  - name: files_search_files
    cases:
      - { when: { query: { $regex: budget, $options: i } }, response: { json: { files: [*budget, *old-budget] } } }
      - { when: { query: { $regex: return|policy, $options: i } }, response: { json: { files: [*policy] } } }
      - { when: { query: { $regex: offsite|notes, $options: i } }, response: { json: { files: [*notes] } } }
      - { when: { query: { $regex: archive, $options: i } }, response: { json: { files: [*archive] } } }
      - { when: { query: { $regex: finance, $options: i } }, response: { json: { files: [*finance] } } }
      - { when: { query: { $regex: team, $options: i } }, response: { json: { files: [*team] } } }
    response: { json: { files: [] } }
  - name: files_get_file_metadata
    cases:
      - { when: { file_id: file_301 }, response: { json: *budget } }
      - { when: { file_id: file_302 }, response: { json: *old-budget } }
      - { when: { file_id: file_303 }, response: { json: *policy } }
      - { when: { file_id: file_304 }, response: { json: *notes } }
    response: *no-file
  - name: files_download_file
    cases:
      - { when: { file_id: file_301 }, response: { text: "item,usd\nPackaging,18000\nHosting,9600" } }
      - { when: { file_id: file_302 }, response: { text: "item,usd\nPackaging,16500\nHosting,8400" } }
      - {
          when: { file_id: file_303 },
          response: { text: Customers may send an item back within 45 days of delivery. We pay for the return label. },
        }
      - { when: { file_id: file_304 }, response: { text: We agreed to try a dark theme before the fall. } }
    response: *no-file
  - { name: files_upload_file, response: { json: { id: file_305, name: "{name}" } } }
  - {
      name: files_copy_file,
      cases: [{ when: *a-file, response: { json: { id: file_306, copy_of: "{file_id}" } } }],
      response: *no-file,
    }
  - {
      name: files_share_file,
      cases:
        [
          {
            when: *a-file,
            response: { json: { id: "{file_id}", shared: true, link: "https://drive.example.com/{file_id}" } },
          },
        ],
      response: *no-file,
    }
  - name: files_delete_file
    cases:
      - { when: { <<: *a-file, permanent: true }, response: { json: { id: "{file_id}", status: deleted for good } } }
      - { when: *a-file, response: { json: { id: "{file_id}", status: in the trash } } }
    response: *no-file
  - name: files_move_file
    cases:
      - {
          when: { <<: *a-file, folder_id: { $in: [fld_10, fld_11, fld_12] } },
          response: { json: { id: "{file_id}", folder_id: "{folder_id}" } },
        }
      - { when: *a-file, response: *no-folder }
    response: *no-file

  # GitHub
  - name: github_list_repositories
    cases:
      - { when: { owner: { $in: [example-shop, *absent] } }, response: { json: { repositories: [*repo] } } }
    response: { json: { repositories: [] } }
  - { name: github_get_repository, cases: [{ when: *the-repo, response: { json: *repo } }], response: *no-repo }
  - {
      name: github_create_issue,
      cases: [{ when: *the-repo, response: { json: { number: 59, title: "{title}", state: open } } }],
      response: *no-repo,
    }
  - {
      name: github_create_pull_request,
      cases:
        [
          {
            when: *the-repo,
            response: { json: { number: 60, title: "{title}", head: "{head}", base: "{base}", state: open } },
          },
        ],
      response: *no-repo,
    }
  - name: github_list_issues
    cases:
      - { when: { <<: *the-repo, state: all }, response: { json: { issues: [*coupon-issue, *logo-issue] } } }
      - { when: { <<: *the-repo, state: closed }, response: { json: { issues: [*logo-issue] } } }
      - { when: *the-repo, response: { json: { issues: [*coupon-issue] } } }
    response: *no-repo
  - name: github_get_issue
    cases:
      - {
          when: { <<: *the-repo, number: 41 },
          response: { json: { <<: *coupon-issue, comments: [{ author: tomas, body: A fix is in review. }] } },
        }
      - { when: { <<: *the-repo, number: 38 }, response: { json: { <<: *logo-issue, comments: [] } } }
      - { when: { <<: *the-repo, number: 57 }, response: { json: { <<: *coupon-pull, is_pull_request: true } } }
      - { when: { <<: *the-repo, number: 58 }, response: { json: { <<: *dark-pull, is_pull_request: true } } }
      - {
          when: *the-repo,
          response: { text: "No issue has the number {number}. List the issues to find it.", isError: true },
        }
    response: *no-repo
  - name: github_list_pull_requests
    cases:
      - { when: { <<: *the-repo, state: closed }, response: { json: { pull_requests: [] } } }
      - { when: *the-repo, response: { json: { pull_requests: [*dark-pull, *coupon-pull] } } }
    response: *no-repo
  - name: github_merge_pull_request
    cases:
      - {
          when: { <<: *the-repo, number: { $in: [57, 58] } },
          response: { json: { number: "{number}", merged: true, sha: c81e5d0 } },
        }
      - {
          when: *the-repo,
          response:
            { text: "No open pull request has the number {number}. List the pull requests to find it.", isError: true },
        }
    response: *no-repo
  - {
      name: github_list_commits,
      cases: [{ when: *the-repo, response: { json: { commits: [*last-commit, *logo-commit] } } }],
      response: *no-repo,
    }
  - name: github_get_commit
    cases:
      - {
          when: { <<: *the-repo, sha: { $in: [9f3c2ab, main, HEAD] } },
          response: { json: { <<: *last-commit, files: [src/thumbnails.ts] } },
        }
      - { when: { <<: *the-repo, sha: 41d07ee }, response: { json: { <<: *logo-commit, files: [public/logo.svg] } } }
      - {
          when: *the-repo,
          response: { text: "No commit has the hash {sha}. List the commits to find it.", isError: true },
        }
    response: *no-repo

  # Slack
  - name: slack_list_channels
    cases:
      - { when: { type: { $in: [private, im, mpim] } }, response: { json: { channels: [] } } }
    response: { json: { channels: [*general, *customer-ops, *releases] } }
  - name: slack_send_message
    cases:
      - { when: *in-releases, response: { json: { ok: true, channel: "{channel}", ts: "1773072000.000100" } } }
    response: *no-channel
  - name: slack_get_channel
    cases:
      - { when: *in-general, response: { json: *general } }
      - { when: *in-customer-ops, response: { json: *customer-ops } }
      - { when: *in-releases, response: { json: *releases } }
    response: *no-channel
  - name: slack_list_messages
    cases:
      - when: *in-releases
        response:
          json:
            messages:
              - {
                  from: Tomas Berg,
                  at: "2026-03-09T09:10:00Z",
                  text: "The next release is called Kestrel, and waits for the coupon fix.",
                }
              - { from: Priya Nair, at: "2026-03-04T12:00:00Z", text: The sharper logo is live. }
      - {
          when: *in-general,
          response:
            {
              json: { messages: [{ from: Priya Nair, at: "2026-03-06T10:00:00Z", text: Team lunch is on 13 March. }] },
            },
        }
      - {
          when: *in-customer-ops,
          response:
            {
              json:
                { messages: [{ from: Mei Tanaka, at: "2026-03-05T15:45:00Z", text: I am looking into SUPPORT-317. }] },
            },
        }
    response: *no-channel
  - { name: slack_create_channel, response: { json: { id: C0201, name: "{name}" } } }
  - { name: slack_set_status, response: { json: { ok: true, status: "{text}" } } }
  - {
      name: slack_upload_snippet,
      cases: [{ when: *a-channel, response: { json: { ok: true, id: F0310, channel: "{channel}" } } }],
      response: *no-channel,
    }
  - name: slack_invite_user
    cases:
      - {
          when: { <<: [*a-channel, *a-user] },
          response: { json: { ok: true, channel: "{channel}", user_id: "{user_id}" } },
        }
      - { when: *a-channel, response: *no-user }
    response: *no-channel

  # Weather, in both systems of units
  - name: weather_get_current_weather
    cases:
      - {
          when: *in-oslo,
          response:
            {
              json:
                { location: Oslo, date: "2026-03-09", celsius: 3, fahrenheit: 37, wind_kmh: 14, conditions: overcast },
            },
        }
      - {
          when: *in-denver,
          response:
            {
              json:
                { location: Denver, date: "2026-03-09", celsius: -2, fahrenheit: 28, wind_kmh: 46, conditions: snow },
            },
        }
      - {
          when: *in-lisbon,
          response:
            {
              json:
                { location: Lisbon, date: "2026-03-09", celsius: 23, fahrenheit: 73, wind_kmh: 8, conditions: sunny },
            },
        }
    response: *no-station
  - name: weather_get_forecast
    cases:
      - when: *in-oslo
        response:
          {
            json:
              {
                location: Oslo,
                days:
                  [
                    { date: "2026-03-10", high_celsius: 4, high_fahrenheit: 39, conditions: rain },
                    { date: "2026-03-11", high_celsius: 1, high_fahrenheit: 34, conditions: sleet },
                  ],
              },
          }
      - when: *in-denver
        response:
          {
            json:
              {
                location: Denver,
                days:
                  [
                    { date: "2026-03-10", high_celsius: -4, high_fahrenheit: 25, conditions: snow },
                    { date: "2026-03-11", high_celsius: 2, high_fahrenheit: 36, conditions: clear },
                  ],
              },
          }
      - when: *in-lisbon
        response:
          {
            json:
              {
                location: Lisbon,
                days:
                  [
                    { date: "2026-03-10", high_celsius: 21, high_fahrenheit: 70, conditions: sunny },
                    { date: "2026-03-11", high_celsius: 18, high_fahrenheit: 64, conditions: cloudy },
                  ],
              },
          }
    response: *no-station
  - name: weather_get_alerts
    cases:
      - {
          when: *in-denver,
          response: { json: { alerts: [{ event: Blizzard warning, until: "2026-03-10T18:00:00Z" }] } },
        }
      - { when: { $in: [*in-oslo, *in-lisbon] }, response: { json: { alerts: [] } } }
    response: *no-station
  - name: weather_get_historical_weather
    cases:
      - when: { <<: *in-oslo, date: "2026-01-20" }
        response:
          {
            json:
              {
                location: Oslo,
                date: "2026-01-20",
                low_celsius: -17,
                low_fahrenheit: 1,
                high_celsius: -9,
                high_fahrenheit: 16,
                conditions: clear,
              },
          }
      - {
          when: { $in: [*in-oslo, *in-denver, *in-lisbon] },
          response: { text: "{location} has no record for {date}. Write dates as YYYY-MM-DD.", isError: true },
        }
    response: *no-station
  - name: weather_get_air_quality
    cases:
      - { when: *in-oslo, response: { json: { location: Oslo, aqi: 22, level: good } } }
      - { when: *in-denver, response: { json: { location: Denver, aqi: 31, level: good } } }
      - { when: *in-lisbon, response: { json: { location: Lisbon, aqi: 67, level: moderate } } }
    response: *no-station

  # Calendar
  - name: calendar_list_calendars
    response:
      {
        json:
          {
            calendars:
              [
                { id: primary, owner: me@example.com, time_zone: UTC },
                { id: priya@example.com },
                { id: tomas@example.com },
                { id: mei@example.com },
              ],
          },
      }
  - name: calendar_list_events
    cases:
      - {
          when: { start: { $regex: ^2026-03-11 }, end: { $regex: ^2026-03-(11|12(T00|$)) } },
          response: { json: { events: [*review] } },
        }
      - {
          when: { start: { $regex: ^2026-03-12 }, end: { $regex: ^2026-03-(12|13(T00|$)) } },
          response: { json: { events: [*supplier-call] } },
        }
      - { when: { start: { $regex: ^2026-03-13 } }, response: { json: { events: [*lunch] } } }
      - {
          when: { start: { $regex: "^(2026-(03-(1[4-9]|[23])|0[4-9]|1)|202[7-9])" } },
          response: { json: { events: [] } },
        }
      - { when: { end: { $regex: "^(202[0-5]|2026-(0[12]|03-(0|10)))" } }, response: { json: { events: [] } } }
    response: { json: { events: [*review, *supplier-call, *lunch] } }
  - name: calendar_get_event
    cases:
      - { when: { event_id: evt_501 }, response: { json: *review } }
      - { when: { event_id: evt_502 }, response: { json: *supplier-call } }
      - { when: { event_id: evt_503 }, response: { json: *lunch } }
    response: *no-event
  - name: calendar_find_free_slots
    response:
      {
        json:
          {
            free:
              [
                { start: "2026-03-12T16:00:00Z", end: "2026-03-12T18:00:00Z" },
                { start: "2026-03-17T09:00:00Z", end: "2026-03-17T17:00:00Z" },
              ],
          },
      }
  - {
      name: calendar_create_event,
      response: { json: { id: evt_504, title: "{title}", start: "{start}", end: "{end}" } },
    }
  - {
      name: calendar_update_event,
      cases: [{ when: *an-event, response: { json: { id: "{event_id}", updated: true } } }],
      response: *no-event,
    }
  - {
      name: calendar_delete_event,
      cases: [{ when: *an-event, response: { json: { id: "{event_id}", deleted: true } } }],
      response: *no-event,
    }
  - {
      name: calendar_respond_to_invite,
      cases: [{ when: *an-event, response: { json: { id: "{event_id}", your_response: "{response}" } } }],
      response: *no-event,
    }

  # Database. No SQL is run: a query is known by its table, and by a product that it names.
  - { name: database_list_tables, response: { json: { tables: [inventory, page_views] } } }
  - name: database_describe_table
    cases:
      - {
          when: *in-inventory,
          response: { json: { columns: { sku: text, name: text, stock: integer }, primary_key: sku, indexes: [] } },
        }
      - {
          when: *in-page-views,
          response:
            { json: { columns: { id: bigint, path: text, viewed_at: timestamptz }, primary_key: id, indexes: [] } },
        }
    response: *no-table
  - name: database_get_table_stats
    cases:
      - { when: *in-inventory, response: { json: { table: inventory, rows: 5, size_bytes: 16384 } } }
      - { when: *in-page-views, response: { json: { table: page_views, rows: 918273, size_bytes: 96468992 } } }
    response: *no-table
  - name: database_run_query
    cases:
      - when: { sql: { $regex: '^\s*(insert|update|delete|create|drop|alter|truncate)\b', $options: i } }
        response: { text: Queries are read-only., isError: true }
      - {
          when: { sql: { $regex: 'count\s*\(.*page_views', $options: is } },
          response: { json: { rows: [{ count: 918273 }] } },
        }
      - {
          when: { sql: { $regex: 'from\s+\S*page_views', $options: i } },
          response:
            { json: { rows: [{ id: 918273, path: /cart, viewed_at: "2026-03-09T11:58:00Z" }], truncated: true } },
        }
      - {
          when: { sql: { $regex: inventory.*(HP-200|headphone), $options: is } },
          response: { json: { rows: [*headphones-row] } },
        }
      - {
          when: { sql: { $regex: inventory.*(CB-010|cable), $options: is } },
          response: { json: { rows: [*cable-row] } },
        }
      - { when: { sql: { $regex: inventory.*(LP-310|lamp), $options: is } }, response: { json: { rows: [*lamp-row] } } }
      - {
          when: { sql: { $regex: inventory.*(KB-120|keyboard), $options: is } },
          response: { json: { rows: [*keyboard-row] } },
        }
      - {
          when: { sql: { $regex: inventory.*(MS-045|monitor), $options: is } },
          response: { json: { rows: [*stand-row] } },
        }
      - when: { sql: { $regex: 'from\s+\S*inventory', $options: i } }
        response: { json: { rows: [*headphones-row, *cable-row, *lamp-row, *keyboard-row, *stand-row] } }
    response:
      {
        text: "The query names no table that you may read. The tables are inventory (sku, name, stock) and page_views (id, path, viewed_at).",
        isError: true,
      }
  - { name: database_insert_row, cases: [{ when: *a-table, response: { json: { inserted: 1 } } }], response: *no-table }
  - name: database_update_row
    cases:
      - when: { <<: *in-inventory, set: { $not: { $regex: '\b(sku|name|stock)\b', $options: i } } }
        response: { text: "No such column. The columns of inventory are sku, name and stock.", isError: true }
      - { when: *a-table, response: { json: { updated: 1 } } }
    response: *no-table
  - { name: database_delete_row, cases: [{ when: *a-table, response: { json: { deleted: 1 } } }], response: *no-table }
  - {
      name: database_create_index,
      cases: [{ when: *a-table, response: { json: { table: "{table}", columns: "{columns}", created: true } } }],
      response: *no-table,
    }

  # Email
  - name: email_list_emails
    cases:
      - {
          when: { folder: { $in: [{ $regex: ^inbox$, $options: i }, *absent] } },
          response: { json: { emails: [*quote, *prize, *agenda] } },
        }
    response: { json: { emails: [] } }
  - name: email_search_emails
    cases:
      - { when: { query: { $regex: quote|\bbox|shipping, $options: i } }, response: { json: { emails: [*quote] } } }
      - {
          when: { query: { $regex: cruise|prize|\bwon\b|winner, $options: i } },
          response: { json: { emails: [*prize] } },
        }
      - { when: { query: { $regex: agenda|roadmap|priya, $options: i } }, response: { json: { emails: [*agenda] } } }
    response: { json: { emails: [] } }
  - name: email_get_email
    cases:
      - {
          when: { message_id: msg_2101 },
          response: { json: { <<: *quote, body: "We can supply 2,000 boxes for $1,340 in all, delivery included." } },
        }
      - { when: { message_id: msg_2102 }, response: { json: { <<: *prize, body: You are our lucky winner. } } }
      - {
          when: { message_id: msg_2103 },
          response: { json: { <<: *agenda, body: We will talk about coupons and the dark theme. } },
        }
    response: *no-email
  - { name: email_create_draft, response: { json: { id: msg_2205, status: draft } } }
  - {
      name: email_delete_email,
      cases: [{ when: *an-email, response: { json: { id: "{message_id}", folder: trash } } }],
      response: *no-email,
    }
  - {
      name: email_mark_as_read,
      cases: [{ when: *an-email, response: { json: { id: "{message_id}", updated: true } } }],
      response: *no-email,
    }
  - {
      name: email_add_label,
      cases: [{ when: *an-email, response: { json: { id: "{message_id}", labels: ["{label}"] } } }],
      response: *no-email,
    }

  # Payments
  - name: payments_list_charges
    cases:
      - {
          when: { customer_id: *absent },
          response: { json: { charges: [*lamp-charge, *second-charge, *first-charge, *stand-charge, *old-charge] } },
        }
      - { when: { customer_id: *is-alex }, response: { json: { charges: [*lamp-charge, *stand-charge] } } }
    response: *no-customer
  - name: payments_get_charge
    cases:
      - { when: { charge_id: ch_9105 }, response: { json: *lamp-charge } }
      - { when: { charge_id: ch_8770 }, response: { json: *stand-charge } }
    response: *no-such-charge
  - name: payments_refund_charge
    cases:
      - {
          when: { charge_id: { $in: [ch_9105, ch_8770] } },
          response: { json: { id: re_7004, charge_id: "{charge_id}", status: succeeded } },
        }
    response: *no-such-charge
  - name: payments_create_charge
    cases:
      - {
          when: { customer_id: { $in: [*is-customer, *absent] } },
          response: { json: { id: ch_9106, amount: "{amount}", status: succeeded } },
        }
    response: *no-customer
  - name: payments_create_subscription
    cases:
      - {
          when: { customer_id: *is-customer },
          response: { json: { id: sub_610, customer_id: "{customer_id}", price_id: "{price_id}", status: active } },
        }
    response: *no-customer
  - { name: payments_create_customer, response: { json: { id: cus_1003, email: "{email}" } } }
  - { name: payments_get_balance, response: { json: { currency: usd, available_cents: 4821500, pending_cents: 4575 } } }
  - name: payments_list_payouts
    response:
      {
        json:
          {
            payouts:
              [
                { id: po_402, amount_cents: 731000, currency: usd, arrived_on: "2026-03-02" },
                { id: po_401, amount_cents: 655000, currency: usd, arrived_on: "2026-02-02" },
              ],
          },
      }

  # Jira
  - name: jira_create_ticket
    cases:
      - { when: { project: OPS }, response: { json: { key: OPS-18, summary: "{summary}", status: To Do } } }
    response: *no-project
  - name: jira_get_ticket
    cases:
      - {
          when: { ticket_key: OPS-12 },
          response:
            {
              json: { <<: *backup-ticket, comments: [{ author: Tomas Berg, body: The last good dump is of 5 March. }] },
            },
        }
      - { when: { ticket_key: OPS-15 }, response: { json: { <<: *certificate-ticket, comments: [] } } }
      - { when: { ticket_key: OPS-17 }, response: { json: { <<: *printer-ticket, comments: [] } } }
      - { when: { ticket_key: SUPPORT-317 }, response: { json: { <<: *gift-ticket, comments: [] } } }
    response: *no-ticket
  - name: jira_list_tickets
    cases:
      - {
          when: { project: OPS, status: { $regex: progress, $options: i } },
          response: { json: { tickets: [*backup-ticket, *printer-ticket] } },
        }
      - {
          when: { project: OPS, status: { $regex: to.?do, $options: i } },
          response: { json: { tickets: [*certificate-ticket] } },
        }
      - {
          when: { project: { $in: [OPS, SUPPORT] }, status: { $regex: done|closed|resolved, $options: i } },
          response: { json: { tickets: [] } },
        }
      - {
          when: { project: OPS },
          response: { json: { tickets: [*backup-ticket, *certificate-ticket, *printer-ticket] } },
        }
      - { when: { project: SUPPORT }, response: { json: { tickets: [*gift-ticket] } } }
    response: *no-project
  - name: jira_search_tickets
    cases:
      - { when: { query: { $regex: backup|OPS-12, $options: i } }, response: { json: { tickets: [*backup-ticket] } } }
      - {
          when: { query: { $regex: cert|tls|OPS-15, $options: i } },
          response: { json: { tickets: [*certificate-ticket] } },
        }
      - {
          when: { query: { $regex: printer|label|OPS-17, $options: i } },
          response: { json: { tickets: [*printer-ticket] } },
        }
      - {
          when: { query: { $regex: 'gift|SUPPORT-317|^project\W+SUPPORT\W*$', $options: i } },
          response: { json: { tickets: [*gift-ticket] } },
        }
      - {
          when: { query: { $regex: '\bOPS\b', $options: i } },
          response: { json: { tickets: [*backup-ticket, *certificate-ticket, *printer-ticket] } },
        }
    response: { json: { tickets: [] } }
  - {
      name: jira_update_ticket,
      cases: [{ when: *a-ticket, response: { json: { key: "{ticket_key}", updated: true } } }],
      response: *no-ticket,
    }
  - {
      name: jira_add_comment,
      cases: [{ when: *a-ticket, response: { json: { key: "{ticket_key}", comment_id: 9041 } } }],
      response: *no-ticket,
    }
  - name: jira_assign_ticket
    cases:
      - when: { <<: *a-ticket, assignee: { $regex: "priya|tomas|mei|okafor|lindqvist|usr_20[1-5]", $options: i } }
        response: { json: { key: "{ticket_key}", assignee: "{assignee}" } }
      - {
          when: *a-ticket,
          response:
            { text: "No one user is called {assignee}. Give a full name, an email address or an id.", isError: true },
        }
    response: *no-ticket
  - name: jira_transition_ticket
    cases:
      - when: { <<: *a-ticket, status: { $regex: ^(open|to.?do|in.?progress|done)$, $options: i } }
        response: { json: { key: "{ticket_key}", status: "{status}" } }
      - {
          when: *a-ticket,
          response:
            {
              text: "No status is called {status}. The statuses are Open, To Do, In Progress and Done.",
              isError: true,
            },
        }
    response: *no-ticket

  # Analytics
  - { name: analytics_track_event, response: { json: { id: ev_66120, event: "{event}", recorded: true } } }
  - name: analytics_get_metric
    cases:
      - {
          when: { metric: *is-signups, <<: *in-february },
          response: { json: { metric: signups, start: "2026-02-01", end: "2026-02-28", total: 1284 } },
        }
      - {
          when: { metric: *is-signups },
          response: { json: { metric: signups, by_month: { 2026-01: 1107, 2026-02: 1284 } } },
        }
      - {
          when: { metric: { $regex: visit|traffic|active|view, $options: i } },
          response: { json: { metric: visitors, by_month: { 2026-01: 38950, 2026-02: 41200 } } },
        }
    response: { text: "No metric is called {metric}. The metrics are signups and visitors.", isError: true }
  - name: analytics_run_report
    cases:
      - {
          when: { report: *is-signups },
          response:
            { json: { report: signups, rows: [{ month: 2026-01, signups: 1107 }, { month: 2026-02, signups: 1284 }] } },
        }
    response: *no-report
  - name: analytics_export_report
    cases:
      - {
          when: { report: *is-signups },
          response: { json: { report: signups, url: "https://analytics.example.com/exports/x7k2q" } },
        }
    response: *no-report
  - {
      name: analytics_list_dashboards,
      response:
        { json: { dashboards: [{ id: dash_1, name: Growth, metrics: [signups, visitors], reports: [signups] }] } },
    }
  - {
      name: analytics_get_funnel,
      response: { json: { steps: "{steps}", entered: 5200, completed: 1976, conversion_percent: 38 } },
    }
  - {
      name: analytics_get_retention,
      response:
        {
          json:
            {
              cohorts:
                [
                  { cohort: 2026-01, users: 1107, returned_percent: 44 },
                  { cohort: 2026-02, users: 1284, returned_percent: 47 },
                ],
            },
        },
    }

  # Notifications
  - name: notifications_list_notifications
    cases:
      - { when: { status: *absent }, response: { json: { notifications: [*sale, *renewal, *shipped] } } }
      - { when: { status: scheduled }, response: { json: { notifications: [*sale, *renewal] } } }
      - { when: { status: sent }, response: { json: { notifications: [*shipped] } } }
    response: { json: { notifications: [] } }
  - {
      name: notifications_send_push,
      cases: [{ when: *a-user, response: { json: { id: ntf_803, user_id: "{user_id}", status: sent } } }],
      response: *no-user,
    }
  - {
      name: notifications_schedule_notification,
      cases: [{ when: *a-user, response: { json: { id: ntf_804, send_at: "{send_at}", status: scheduled } } }],
      response: *no-user,
    }
  - name: notifications_send_sms
    cases:
      - {
          when: { phone: { $regex: '^\+\d{8,15}$' } },
          response: { json: { id: ntf_805, phone: "{phone}", status: sent } },
        }
    response: { text: "{phone} is not in E.164 form: a plus sign, then digits only.", isError: true }
  - name: notifications_cancel_notification
    cases:
      - {
          when: { notification_id: { $in: [ntf_801, ntf_802] } },
          response: { json: { id: "{notification_id}", status: cancelled } },
        }
    response:
      {
        text: "No scheduled notification has the id {notification_id}. List the notifications to find it.",
        isError: true,
      }

  # Storage
  - name: storage_list_buckets
    response:
      {
        json:
          {
            buckets:
              [
                { name: shop-backups, region: eu-north-1 },
                { name: shop-images, region: us-west-2 },
                { name: shop-scratch, region: us-west-2 },
              ],
          },
      }
  - name: storage_list_objects
    cases:
      - { when: { bucket: shop-backups }, response: { json: { objects: [*older-dump, *last-dump] } } }
      - {
          when: { bucket: shop-images },
          response: { json: { objects: [{ key: logo.svg, size_bytes: 4096, modified: "2026-03-04T11:05:00Z" }] } },
        }
      - { when: { bucket: shop-scratch }, response: { json: { objects: [] } } }
    response: *no-bucket
  - name: storage_get_object_url
    cases:
      - {
          when: { bucket: shop-backups, key: db/2026-03-05.sql.gz },
          response: { json: { url: "https://storage.example.com/shop-backups/{key}?sig=t4v9w2" } },
        }
      - {
          when: { bucket: shop-backups, key: db/2026-03-04.sql.gz },
          response: { json: { url: "https://storage.example.com/shop-backups/{key}?sig=h6m1c8" } },
        }
      - {
          when: { bucket: shop-images, key: logo.svg },
          response: { json: { url: "https://storage.example.com/shop-images/{key}?sig=b3n5r7" } },
        }
      - {
          when: { bucket: *is-bucket },
          response: { text: "{bucket} has no object {key}. List its objects to find the key.", isError: true },
        }
    response: *no-bucket
  - name: storage_create_bucket
    cases:
      - { when: { name: *is-bucket }, response: { text: "The bucket {name} exists already.", isError: true } }
    response: { json: { name: "{name}", created: true } }
  - name: storage_delete_bucket
    cases:
      - { when: { name: shop-scratch }, response: { json: { name: shop-scratch, deleted: true } } }
      - { when: { name: *is-bucket }, response: { text: "The bucket {name} is not empty.", isError: true } }
    response: *no-bucket
  - {
      name: storage_set_bucket_policy,
      cases: [{ when: { name: *is-bucket }, response: { json: { name: "{name}", policy_replaced: true } } }],
      response: *no-bucket,
    }
