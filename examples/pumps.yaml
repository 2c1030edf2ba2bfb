# A fleet of pumps that come and go, with no list of them anywhere. The ticks are simulated.
#   ./polyband simulate --fleet --duration 10m > pumps.csv
#   ./polyband replay examples/pumps.yaml --ticks pumps.csv --summaries summaries.jsonl
name: pumps
ticks:
  stale-after: 5s
definitions:
  "{p}.kw": "`{p}.volts` * `{p}.amps` * cos(`{p}.phase`) / 1000"
queries:
  - {id: "power.{pump}", from: ticks, expression: "`{pump}.kw`", bound: 2%, forget-after: 10s}
  - id: power
    from: ticks
    expression: "sum(`{pump}.kw`)"
    missing: skip
    bound: 1%
    forget-after: 10s
    summaries: {every: 1m}    # integral / 3600 is the energy in kWh
  - id: hottest
    from: ticks
    expression: "max(`{pump}.celsius`)"
    bound: 0.5
    forget-after: 10s
    alerts: [{name: overheat, above: 73, when-stale: last}]
