# Accounts in two currencies, each with its own margin limit. All of it is invented: the book, its trades and its prices.
# At 14:35 ACME splits four for one. Price and quantities change at that very time, so no account's value moves.
#   ./polyband replay examples/margin-book.yaml --ticks examples/margin-book-ticks.csv --results results.jsonl
name: margin-book
definitions:
  USDUSD: 1
tables:
  - {id: positions, file: margin-book.csv, key: [account, symbol]}
queries:
  - id: "nav.{account}"
    from: positions
    expression: "sum({quantity} * `{symbol}` * `{currency}USD`)"
    bound: 0.5%
    alerts: [{name: margin-call, below: "{limit}"}]
  - id: "gross.{desk}"
    from: positions
    expression: "sum(abs({quantity}) * `{symbol}` * `{currency}USD`)"
    bound: 1%
