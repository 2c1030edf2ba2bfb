# Pumps that publish for themselves, through a gateway. Each computes its own power. Give each line a terminal:
#   ./polyband run examples/devices.yaml
#   ./polyband gateway examples/devices.yaml
#   PYTHONPATH=clients/python/src python3 examples/pump.py
#   ./polyband watch examples/devices.yaml
name: plant
definitions:
  "{pump}.kw": {at: source, expression: "`{pump}.volts` * `{pump}.amps` / 1000"}
queries:
  - {id: "power.{pump}", from: ticks, expression: "`{pump}.kw`", bound: 2%, forget-after: 10m}
  - {id: power, from: ticks, expression: "sum(`{pump}.kw`)", missing: skip, bound: 2%, forget-after: 10m}
