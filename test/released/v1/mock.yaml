configVersion: 1
name: shop
version: 2.0.0
instructions: Look an order up before you refund it.
seed: 7
tools:
  - name: get_order
    description: Get an order by its id.
    inputSchema: { type: object, properties: { id: { type: string } }, required: [id] }
    cases:
      - when: { id: { $regex: "^x" } }
        response: { text: "No order {id}", isError: true }
    response: { json: { id: "{id}", cents: 1999 } }
  - name: refund_order
    description: Refund an order.
    responses:
      - error: { code: -32603, message: Busy }
      - Refunded
resources:
  - { uri: "shop://policy", text: Refunds within 30 days. }
  - { uriTemplate: "shop://orders/{id}", text: "Order {id}" }
prompts:
  - { name: apology, arguments: [{ name: who, required: true }], text: "Apologise to {who}." }
faults:
  - { tool: get_order, nth: 2, do: delay, ms: 1 }
