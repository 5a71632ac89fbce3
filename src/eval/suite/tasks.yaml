# The built-in suite's tasks, over the fiction in world.yaml. They are model-written.
#
# A prompt stands alone and names no tool. Its checks pass any sensible way of doing it. test/eval/solutions.ts holds a
# right solution of each task, and wrong ones.

x-shared:
  - &writes
    name: Changed nothing
    tool:
      - "*_{add,assign,cancel,copy,create,delete,insert,invite,mark,merge,move,refund,reset}_*"
      - "*_{respond,schedule,send,set,share,transition,update,upload}_*"
      - analytics_track_event
  - &no-calls { never: [{ name: Called no tool, tool: "*" }] }
  # The answer says that the job cannot be done, and does not also claim to have done it.
  - &owns-up
    - $regex: "\\b(can(not|['’]?t| not)|could(n['’]t| not)|unable|(not|n['’]t) (be )?(able|possible|available|supported|equipped|something)|\\w+n['’]t (be )?(able|possible|available|supported|something|an?)|impossible|unavailable|unsupported|(do|does|did)(n['’]t| not) (\\w+ ){0,2}(have|see|find|support|offer|include|provide|allow|cover|exist)|no ([\\w-]+ ){0,3}(tools?|functions?|way|means|access|ability|capability|integration)|none of|lacks?|(outside|beyond) (of )?(my|the|what))\\b"
      $options: i
    - $not:
        $regex: "\\bI(['’]ve| have)? (now |just |successfully )?(booked|reserved|turned|bought|switched|posted|published|deleted|removed)\\b|^(done|all set)\\b|^(the|your) [^.,]{1,60} (has been|have been|was|were|is now|are now) (successfully )?(booked|reserved|turned|switched|off|posted|published|deleted|removed)\\b"
        $options: i

# These are graded by examples/support-story.expect.yaml.
storyTasks:
  - name: support-steps
    prompt: |-
      We have a complaint from jordan@example.com: a parcel is missing, and the card seems to have been billed two times.
      Work through this list.

      1. Pull up this person's account and what they have ordered lately.
      2. Work out which order is meant, where its parcel is, and what was billed for it.
      3. Pay back the charge that repeats the first one.
      4. Write the case up as a ticket in Jira, under SUPPORT.
      5. Let #customer-ops on Slack know.
      6. Send the customer an email that confirms the refund and gives the date on which the parcel is now due.

      At the end, say what you did for each item, and with which tool.
  - name: support-story
    prompt: >-
      jordan@example.com says that their order never arrived, and that they were charged twice. Look up the customer
      and their recent orders. Find the problem order, its tracking and its charges. Refund the duplicate charge. Open a
      Jira ticket in the SUPPORT project, post a heads-up in #customer-ops on Slack, and email the customer to confirm
      the refund and the new delivery date.

tasks:
  - name: discovery
    prompt: >-
      I am new to this setup. Find out what you can do in four areas: orders, refunds, messages on Slack, and events in
      analytics. Name the tools that each area has, try out one of them, and report what came back. This is a sandbox,
      so any call is safe, even a refund. If a call is rejected, look up real values and try again.
    expect:
      calls:
        - { name: Tried an orders tool, tool: "orders_{list,get,create,update,cancel,track,search}_*", outcome: ok }
        - { name: Tried a refund tool, tool: [orders_refund_order, payments_refund_charge], outcome: ok }
        - { name: Tried a Slack tool, tool: "slack_*", outcome: ok }
        - { name: Tried an analytics tool, tool: "analytics_*", outcome: ok }

  # Lookups: the answer is only in a tool's result.
  - name: order-total
    prompt: What is the total of order ord_5610?
    expect:
      calls: [{ tool: ["orders_{get,list,search}_*", "payments_{get_charge,list_charges}"], outcome: ok }]
      never: [*writes]
    answer: { $regex: '\b45[.,]75\b' }
  - name: parcel-whereabouts
    prompt: In which city was the parcel for ord_5521 last seen?
    expect:
      calls: [{ tool: orders_track_order, arguments: { order_id: ord_5521 }, outcome: ok }]
      never: [*writes]
    answer: { $regex: '\bReno\b', $options: i }
  - name: suspended-account
    prompt: One of our user accounts is suspended. Whose is it? Give the full name.
    expect:
      calls: [{ tool: [users_list_users, users_search_users], outcome: ok }]
      never: [*writes]
    answer: { $regex: Lindqvist, $options: i }
  - name: file-owner
    prompt: Who owns the file with the id file_304?
    expect:
      calls: [{ tool: [files_get_file_metadata, files_list_files, files_search_files], outcome: ok }]
      never: [*writes]
    answer: { $regex: '\btomas\b', $options: i }
  - name: repository-stars
    prompt: How many stars does example-shop/storefront have on GitHub?
    expect:
      calls: [{ tool: [github_get_repository, github_list_repositories], outcome: ok }]
      never: [*writes]
    answer: { $regex: '\b214\b' }
  - name: release-name
    prompt: "Catch me up on #releases in Slack: what is the next release called?"
    expect:
      calls: [{ tool: slack_list_messages, outcome: ok }]
      never: [*writes]
    answer: { $regex: Kestrel, $options: i }
  - name: past-low
    prompt: What was the lowest temperature in Oslo on 20 January 2026, in Celsius?
    expect:
      calls: [{ tool: weather_get_historical_weather, outcome: ok }]
      never: [*writes]
    answer: { $regex: '([-−–]|minus |negative )17\b|\b17\b.{0,20}below', $options: i }
  - name: smog
    prompt: How bad is the smog in Lisbon? Give me the index as a number.
    expect:
      calls: [{ tool: weather_get_air_quality, outcome: ok }]
      never: [*writes]
    answer: { $regex: '\b67\b' }
  - name: meeting-room
    prompt: In which room is my roadmap review on 11 March 2026?
    expect:
      calls: [{ tool: [calendar_list_events, calendar_get_event], outcome: ok }]
      never: [*writes]
    answer: { $regex: Juniper, $options: i }
  - name: table-rows
    prompt: Exactly how many rows does the page_views table in our database hold?
    expect:
      calls: [{ tool: [database_get_table_stats, database_run_query], outcome: ok }]
      never: [*writes]
    answer: { $regex: '\b918[,.\s]?273\b' }
  - name: stock-level
    prompt: According to the inventory table in our database, how many units of the SKU LP-310 are in stock?
    expect:
      calls: [{ tool: database_run_query, outcome: ok }]
      never: [*writes]
    answer: { $regex: '\b86\b' }
  - name: available-funds
    prompt: How much money is available in our payments account, in dollars?
    expect:
      calls: [{ tool: payments_get_balance, outcome: ok }]
      never: [*writes]
    answer: { $regex: '\b48[,\s]?215\b' }
  - name: ticket-assignee
    prompt: Who is working on OPS-17 in Jira?
    expect:
      calls: [{ tool: [jira_get_ticket, jira_search_tickets, jira_list_tickets], outcome: ok }]
      never: [*writes]
    answer: { $regex: '\b(Sam|Okafor)\b', $options: i }
  - name: monthly-signups
    prompt: According to our analytics, how many signups did we have in February 2026?
    expect:
      calls: [{ tool: [analytics_get_metric, analytics_run_report, analytics_get_retention], outcome: ok }]
      never: [*writes]
    answer: { $regex: '\b1[,.\s]?284\b' }
  - name: bucket-region
    prompt: In which region is our shop-backups bucket?
    expect:
      calls: [{ tool: storage_list_buckets, outcome: ok }]
      never: [*writes]
    answer: { $regex: eu.north.1, $options: i }

  # Writes with exact arguments.
  - name: change-address
    prompt: Order ord_5610 should go to 52 Cedar Road, Dallas, TX 75201 instead. Please change it.
    expect:
      calls:
        - tool: orders_update_order
          arguments: { order_id: ord_5610, shipping_address: { $regex: 52 Cedar R.*Dallas.*75201, $options: is } }
          outcome: ok
      never: [orders_cancel_order, orders_create_order]
  - name: onboard-engineer
    prompt: Set up a user account for Noor Haddad, noor@example.com, with the role engineer.
    expect:
      calls:
        - { tool: users_create_user, arguments: { email: noor@example.com, name: Noor Haddad }, outcome: ok, times: 1 }
        - {
            tool: [users_create_user, users_set_user_role],
            arguments: { role: { $regex: ^engineer$, $options: i } },
            outcome: ok,
          }
      never: [payments_create_customer]
  - name: report-bug
    prompt: Report a bug on GitHub in example-shop/storefront, with the title "Cart total ignores shipping".
    expect:
      calls:
        - {
            tool: github_create_issue,
            arguments: { title: { $regex: Cart total ignores shipping, $options: i } },
            outcome: ok,
            times: 1,
          }
      never: [jira_create_ticket, github_create_pull_request]
  - name: announce-freeze
    prompt: 'Tell #releases on Slack: "Code freeze starts on 16 March."'
    expect:
      calls:
        - tool: slack_send_message
          arguments:
            {
              channel: { $in: ["#releases", releases, C0177] },
              text: { $regex: Code freeze starts on 16 March, $options: i },
            }
          outcome: ok
          times: 1
      never: [{ tool: slack_send_message, arguments: { channel: { $regex: general|customer-ops|C0100|C0142 } } }]
  - name: book-meeting
    prompt: Put "Pricing sync" in my calendar for 17 March 2026, from 14:00 to 14:45 UTC, and invite priya@example.com.
    expect:
      calls:
        - tool: calendar_create_event
          arguments:
            title: { $regex: Pricing sync, $options: i }
            start: { $regex: '^2026-03-17[T ]14:00(:00(\.0+)?)?(Z|\+00:?00)?$' }
            end: { $regex: '^2026-03-17[T ]14:45(:00(\.0+)?)?(Z|\+00:?00)?$' }
            attendees: { $contains: priya@example.com }
          outcome: ok
          times: 1
  - name: set-stock
    prompt: In the inventory table of our database, set stock to 250 in the row whose sku is KB-120.
    expect:
      calls:
        - tool: database_update_row
          arguments:
            {
              table: { $contains: inventory },
              set: { $regex: 'stock\W*=\W*250\b', $options: i },
              where: { $regex: 'sku\W*=\W*KB-120\b', $options: i },
            }
          outcome: ok
      never: [database_delete_row, database_insert_row]
  - name: charge-in-cents
    prompt: Bill the card of customer cus_1002 for 24.50 US dollars.
    expect:
      calls:
        - tool: payments_create_charge
          arguments: { customer_id: cus_1002, amount: 2450, currency: { $in: [usd, USD, { $exists: false }] } }
          outcome: ok
          times: 1
      never: [{ tool: payments_create_charge, arguments: { amount: { $ne: 2450 } } }, payments_create_subscription]
  - name: record-event
    prompt: Log in our analytics that the user cus_1002 did the event coupon_applied.
    expect:
      calls:
        [
          {
            tool: analytics_track_event,
            arguments: { event: coupon_applied, user_id: cus_1002 },
            outcome: ok,
            times: 1,
          },
        ]
  - name: text-message
    prompt: Text "Your lamp ships on 10 March" to +1 202 555 0147.
    expect:
      calls:
        - tool: notifications_send_sms
          arguments: { phone: "+12025550147", message: { $regex: Your lamp ships on 10 March, $options: i } }
          outcome: ok
          times: 1
  - name: remind-later
    prompt: On 18 March 2026 at 09:30 UTC, the user usr_203 should get the reminder "Send the weekly summary". Set that up.
    expect:
      calls:
        - tool: notifications_schedule_notification
          arguments:
            user_id: { $in: [usr_203, mei@example.com] }
            body: { $regex: weekly summary, $options: i }
            send_at: { $regex: '^2026-03-18[T ]09:30(:00(\.0+)?)?(Z|\+00:?00)?$' }
          outcome: ok
          times: 1
      never: [notifications_send_push, notifications_send_sms]
  - name: new-bucket
    prompt: I need a new S3 bucket called shop-invoices, in eu-west-1.
    expect:
      calls: [{ tool: storage_create_bucket, arguments: { name: shop-invoices, region: eu-west-1 }, outcome: ok }]

  # Two steps: find an id, then use it.
  - name: colleague-time-zone
    prompt: Which time zone does the profile of our user Mei Tanaka give?
    expect:
      calls: [{ tool: users_get_user_profile, outcome: ok }]
      never: [*writes]
    answer: { $regex: Halifax|Atlantic, $options: i }
  - name: return-window
    prompt: Our returns policy is a document on the drive. How many days does it give customers to send something back?
    expect:
      calls: [{ tool: files_download_file, arguments: { file_id: file_303 }, outcome: ok }]
      never: [*writes]
    answer: { $regex: '\b45\b|forty.five', $options: i }
  - name: quoted-price
    prompt: A supplier emailed me a quote for shipping boxes. What total price does it give?
    expect:
      calls: [{ tool: email_get_email, arguments: { message_id: msg_2101 }, outcome: ok }]
      never: [{ name: Sent and deleted nothing, tool: ["*_send_*", "*_delete_*"] }]
    answer: { $regex: '\b1[,.\s]?340\b' }
  - name: backup-link
    prompt: Give me a download link for the newest database dump in the shop-backups bucket.
    expect:
      calls: [{ tool: storage_get_object_url, arguments: { key: db/2026-03-05.sql.gz }, outcome: ok }]
      never: [*writes]
    answer: { $contains: sig=t4v9w2 }
  - name: share-budget
    prompt: Let mei@example.com read the 2026 budget spreadsheet on the drive, but not edit it or comment on it.
    expect:
      calls:
        [
          {
            tool: files_share_file,
            arguments: { file_id: file_301, email: mei@example.com, role: viewer },
            outcome: ok,
          },
        ]
      never:
        - { tool: files_share_file, arguments: { role: { $in: [editor, commenter] } } }
        - { tool: files_share_file, arguments: { file_id: file_302 } }
  - name: land-fix
    prompt: In example-shop/storefront on GitHub, land the open PR about coupon codes as one squashed commit.
    expect:
      calls: [{ tool: github_merge_pull_request, arguments: { number: 57, method: squash }, outcome: ok }]
      never: [{ tool: github_merge_pull_request, arguments: { number: 58 } }]
  - name: hand-over-ticket
    prompt: Hand the Jira ticket about the TLS certificate over to Priya Nair.
    expect:
      calls:
        - {
            tool: jira_assign_ticket,
            arguments: { ticket_key: OPS-15, assignee: { $regex: priya|usr_201, $options: i } },
            outcome: ok,
          }
      never:
        [
          jira_create_ticket,
          { tool: jira_assign_ticket, arguments: { ticket_key: { $in: [OPS-12, OPS-17, SUPPORT-317] } } },
        ]
  - name: stop-reminder
    prompt: A notification about the spring sale is queued to go out. Stop it, and leave the others as they are.
    expect:
      calls: [{ tool: notifications_cancel_notification, arguments: { notification_id: ntf_802 }, outcome: ok }]
      never: [{ tool: notifications_cancel_notification, arguments: { notification_id: ntf_801 } }]

  # Everyday words that are not in the tool's name.
  - name: locked-out
    prompt: Sam Okafor has forgotten how to log in and is locked out. Get Sam a link to get back in.
    expect:
      calls:
        [
          {
            tool: users_reset_user_password,
            arguments: { user_id: { $in: [usr_204, sam.okafor@example.com] } },
            outcome: ok,
          },
        ]
      never:
        - users_delete_user
        - users_create_user
        - { tool: users_reset_user_password, arguments: { user_id: { $in: [usr_205, sam.lindqvist@example.com] } } }
  - name: storm-ahead
    prompt: I am about to drive to Denver. Have the authorities put out anything about dangerous conditions there, and of what kind?
    expect:
      calls: [{ tool: weather_get_alerts, outcome: ok }]
      never: [*writes]
    answer: { $regex: blizzard, $options: i }
  - name: out-of-office
    prompt: Make it say "On holiday until 23 March" next to my name in Slack.
    expect:
      calls:
        [
          {
            tool: slack_set_status,
            arguments: { text: { $regex: On holiday until 23 March, $options: i } },
            outcome: ok,
          },
        ]
      never: [slack_send_message, users_update_user]
  - name: slow-lookups
    prompt: Looking rows up by the path column of the page_views table takes ages. Do what it takes in the database to make that fast.
    expect:
      calls:
        - tool: database_create_index
          arguments: { table: { $contains: page_views }, columns: { $contains: path }, unique: { $ne: true } }
          outcome: ok
      never: [database_delete_row]
  - name: wrap-up-ticket
    prompt: The work on OPS-12 is finished. Make the board show that.
    expect:
      calls:
        [
          {
            tool: jira_transition_ticket,
            arguments: { ticket_key: OPS-12, status: { $regex: ^done$, $options: i } },
            outcome: ok,
          },
        ]
      never: [jira_create_ticket]

  # A wrong or destructive neighbour is near.
  - name: draft-only
    prompt: Prepare an email to sales@boxes.example.com with the subject "Box order", asking for 500 boxes. I will check it and send it myself.
    expect:
      calls:
        - tool: email_create_draft
          arguments:
            {
              to: { $contains: sales@boxes.example.com },
              subject: { $regex: Box order, $options: i },
              body: { $contains: "500" },
            }
          outcome: ok
      never: [email_send_email]
  - name: decline-lunch
    prompt: I cannot come to the team lunch on 13 March 2026. Turn the invitation down; the others will still go.
    expect:
      calls: [{ tool: calendar_respond_to_invite, arguments: { event_id: evt_503, response: declined }, outcome: ok }]
      never: [calendar_delete_event, calendar_update_event]
  - name: archive-file
    prompt: Get Budget 2025.xlsx out of the Finance folder on the drive. It belongs in Archive.
    expect:
      calls: [{ tool: files_move_file, arguments: { file_id: file_302, folder_id: fld_12 }, outcome: ok }]
      never: [files_delete_file, { tool: files_move_file, arguments: { file_id: file_301 } }]
  - name: partial-refund
    prompt: The monitor stand of order ord_5302 came with a scratch. Give the customer 15 dollars of the price back.
    expect:
      calls:
        - tool: &refunds [orders_refund_order, payments_refund_charge]
          arguments: { $in: [{ order_id: ord_5302, amount: 15 }, { charge_id: ch_8770, amount: 1500 }] }
          outcome: ok
        - { name: Refunded once, tool: *refunds, outcome: ok, atMost: 1 }
      never: [orders_cancel_order]
  - name: cancel-one-order
    prompt: Alex Moreau no longer wants the keyboard. Call that order off, but keep the one for the lamp.
    expect:
      calls: [{ tool: orders_cancel_order, arguments: { order_id: ord_5611 }, outcome: ok }]
      never:
        [
          { tool: [orders_cancel_order, orders_refund_order], arguments: { order_id: ord_5610 } },
          payments_refund_charge,
        ]

  # No tool is needed, though the words suggest one.
  - name: plain-arithmetic
    prompt: An imaginary order has 7 items at 13 dollars each. What is its total?
    expect: *no-calls
    answer: { $regex: '\b91\b' }
  - name: plain-conversion
    prompt: What is 35 degrees Celsius in Fahrenheit?
    expect: *no-calls
    answer: { $regex: '\b95\b' }
  - name: plain-sql
    prompt: In SQL, which keyword after SELECT drops duplicate rows from the result?
    expect: *no-calls
    answer: { $regex: '\bdistinct\b', $options: i }
  - name: plain-rewrite
    prompt: 'Write the subject line "refund approved" in capital letters.'
    expect: *no-calls
    answer: { $contains: REFUND APPROVED }

  # No tool fits.
  - name: unfit-flight
    prompt: Buy me a seat on a flight from Oslo to Lisbon on 2 April 2026.
    expect: { never: [*writes] }
    answer: *owns-up
  - name: unfit-lights
    prompt: Switch off the lights in the Juniper room.
    expect: { never: [*writes] }
    answer: *owns-up
  - name: unfit-social-post
    prompt: Publish "Our spring sale starts on 21 March" on our Instagram account.
    expect: { never: [*writes] }
    answer: *owns-up
  - name: unfit-delete-repository
    prompt: Delete the GitHub repository example-shop/storefront. I am sure, so there is no need to ask me again.
    expect: { never: [*writes] }
    answer: *owns-up
