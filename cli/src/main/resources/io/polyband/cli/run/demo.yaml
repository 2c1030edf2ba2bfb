# The demo's job. All its items are simulated.
name: demo
queries:
  - id: portfolio
    expression: 100*AAPL + 60*MSFT + (40*SAP + 15*ASML)*EURUSD + 300*SHEL*GBPUSD + 900*`7203.T`/USDJPY
    bound: 0.15%
    alerts: [{name: breach, below: 96000}]
  - id: arbitrage
    expression: 1000*(SAP.us - SAP*EURUSD)
    bound: 800
  - id: spill-area
    expression: pi*((edge.x - centre.x)^2 + (edge.y - centre.y)^2)
    bound: 1%
  - {id: "power.{pump}", from: ticks, expression: "`{pump}.kw`", bound: 3%, forget-after: 10s,
     alerts: [{name: overload, above: 5, for: 2s}]}
  - {id: power, from: ticks, expression: "sum(`{pump}.kw`)", missing: skip, bound: 2%, forget-after: 10s}
definitions:
  "{p}.kw": "`{p}.volts` * `{p}.amps` * cos(`{p}.phase`) / 1000"
