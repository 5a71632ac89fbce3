version: 1
steps:
  - call: get_order
    arguments: { id: o1 }
    usage: { input: 11, output: 7 }
  - say: "The shop says: {result}"
