# European options by Black and Scholes, at an interest rate of 4%. The book is invented, and the ticks are simulated.
#   ./polyband simulate > ticks.csv
#   ./polyband replay examples/option-book.yaml --ticks ticks.csv
name: option-book
tables:
  - {id: options, file: option-book.csv, key: contract}
queries:
  # side is 1 for a call and -1 for a put.
  - id: "value.{desk}"
    from: options
    expression: >
      sum({quantity} * {side} * (
        `{share}` * ncdf({side} * (ln(`{share}`/{strike}) + (0.04 + {vol}^2/2)*{years}) / ({vol}*sqrt({years})))
        - {strike} * exp(-0.04*{years})
          * ncdf({side} * (ln(`{share}`/{strike}) + (0.04 - {vol}^2/2)*{years}) / ({vol}*sqrt({years})))))
    bound: 400
  - id: "payoff.{desk}"
    from: options
    expression: "sum({quantity} * max({side} * (`{share}` - {strike}), 0))"
    bound: 400
