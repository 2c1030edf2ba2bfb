"""A simulated pump for devices.yaml. Ctrl-C ends it."""

import contextlib
import math
import time

from polyband import Publisher

with Publisher("http://127.0.0.1:8643", job="plant", device="pump7") as pump, contextlib.suppress(KeyboardInterrupt):
    while True:
        now = time.time()
        pump.publish({"volts": 230 + 2 * math.sin(now / 7), "amps": 12 + math.sin(now / 20)})
        time.sleep(0.1)
