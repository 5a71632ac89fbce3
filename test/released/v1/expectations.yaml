version: 1
listedAll: true
calls:
  - { name: Looked the order up, tool: get_order, arguments: { id: o1 }, outcome: ok, times: 1 }
  - { tool: ["refund_*", cancel_order], atLeast: 2, atMost: 3 }
  - { name: Fails on purpose, tool: get_order, arguments: { id: o2 } }
never: ["*_delete_*"]
inOrder: [get_order, refund_order]
