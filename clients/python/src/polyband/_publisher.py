"""The public class: its options, its clock, and the thread that keeps heartbeats going."""

from __future__ import annotations

import logging
import math
import re
import ssl
import threading
import time
from collections.abc import Mapping
from types import TracebackType
from typing import Any, Literal
from urllib.parse import SplitResult, urlsplit

from polyband._filter import Filter, Statement
from polyband._gateway import GatewayLink
from polyband._http import HttpCarrier
from polyband._link import DeliveryError, Link
from polyband._protocol import check_channel, check_device
from polyband._reporter import Advice, Reporter

_LOG = logging.getLogger("polyband")

#: A heartbeat is stamped up to so many seconds before it is sent, which is well within the default lateness.
_UPKEEP = 0.05

_PATIENCE_OF_A_RECORDING = 120.0

_OPTIONS = {
    "http": {"token"},
    "https": {"token", "tls"},
    "mqtt": {"username", "password", "mqtt_version"},
    "mqtts": {"username", "password", "mqtt_version", "tls"},
    "kafka": {"kafka"},
}


class Publisher:
    """Sends a value only when it leaves its band, and a heartbeat now and then. Thread-safe.

    It does not wait for the other end, keeps trying to reach it, and logs its troubles to the logger ``polyband``.

    Args:
        url: a gateway's (``http``, ``https``), that of its broker (``mqtt``, ``mqtts``), or ``kafka://HOST:PORT,...``.
        job: the ``name`` in the job's configuration.
        device: the job knows each channel as ``DEVICE.CHANNEL``. Only with Kafka can it be left out.
        token: for HTTP, what ``polyband gateway --token`` prints.
        username: for MQTT.
        password: for MQTT.
        mqtt_version: 3.1.1 unless given.
        tls: for ``https`` and ``mqtts``, in place of the system's authorities and no client certificate.
        kafka: options for confluent-kafka's clients.
        heartbeat: the longest silence in seconds: 20 unless given, or 60 over MQTT. After three, the items are stale.
        own_times: whether each reading comes with its time, as in a recording.
    """

    def __init__(
        self,
        url: str,
        job: str,
        device: str | None = None,
        *,
        token: str | None = None,
        username: str | None = None,
        password: str | None = None,
        mqtt_version: Literal["3.1.1", "5"] | None = None,
        tls: ssl.SSLContext | None = None,
        kafka: Mapping[str, Any] | None = None,
        heartbeat: float | None = None,
        own_times: bool = False,
    ) -> None:
        given = {"token": token, "username": username, "password": password, "mqtt_version": mqtt_version}
        address = _checked_address(url, job, device, {**given, "tls": tls, "kafka": kafka})
        period = (60 if address.scheme.startswith("mqtt") else 20) if heartbeat is None else heartbeat
        if not 0.001 <= period < math.inf:
            raise ValueError("the heartbeat must be at least a millisecond")

        self._to_gateway = address.scheme != "kafka"
        self._prefix = "" if self._to_gateway or device is None else f"{device}."
        self._recorded = own_times
        self._link: Link
        if not self._to_gateway:
            from polyband._kafka import KafkaLink

            self._link = KafkaLink(address.netloc, job, kafka or {}, own_times)
        elif address.scheme.startswith("mqtt"):
            from polyband._mqtt import Broker, MqttCarrier

            broker = Broker(address, mqtt_version or "3.1.1", username, password, tls)
            self._link = GatewayLink(MqttCarrier(broker, job, str(device), has_will=not own_times))
        else:
            self._link = GatewayLink(HttpCarrier(address, job, str(device), token, tls))

        self._lock = threading.RLock()
        self._filter = Filter(round(period * 1000), self._send)
        self._reporter = Reporter(self._filter)
        self._closed = threading.Event()
        self._signed_off = False
        self._sent = 0
        self._link.start(self._take)
        if not own_times:
            threading.Thread(target=self._keep_up, name="polyband-publisher", daemon=True).start()

    @property
    def sent(self) -> int:
        """How many values have been sent, heartbeats included."""
        return self._sent

    def publish(self, values: Mapping[str, float | None], ts: int | None = None) -> None:
        """Publishes readings that were made together. None and NaN say that a channel has no value.

        ``ts`` is in epoch milliseconds, must not go back, and is given if and only if ``own_times`` is.
        """
        if (ts is not None) != self._recorded:
            raise ValueError("values carry a time if, and only if, the publisher has own_times=True")
        for channel in values if self._to_gateway else ():
            check_channel(channel)
        readings = {self._prefix + name: math.nan if value is None else float(value) for name, value in values.items()}
        if self._recorded:
            self._await_room()
        with self._lock:
            if self._closed.is_set():
                raise ValueError("the publisher is closed")
            self._reporter.offer(readings, self._now() if ts is None else int(ts))
            self._mind_the_backlog()

    def advance_to(self, ts: int) -> None:
        """With ``own_times``, says that no value before ``ts`` will follow, which may bring a heartbeat."""
        if not self._recorded:
            raise ValueError("advance_to goes with own_times=True")
        with self._lock:
            self._reporter.advance(int(ts))

    def close(self) -> None:
        """Waits for what has been sent, and raises DeliveryError if it did not arrive.

        On the wall clock the items turn stale at once. With ``own_times`` it also raises for any earlier loss.
        """
        with self._lock:
            if self._closed.is_set():
                return
            self._closed.set()
            if not self._recorded:
                self._reporter.advance(self._now())
                self._filter.sign_off()
            self._signed_off = True
        self._link.close()
        if self._recorded and self._link.loss is not None:
            raise self._link.loss

    def __enter__(self) -> Publisher:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def _now(self) -> int:
        """The wall clock, but never going back."""
        return max(self._filter.time, time.time_ns() // 1_000_000)

    def _send(self, statement: Statement) -> None:
        if not self._signed_off:
            self._sent += 1
            self._link.send(statement, self._reporter.revision)

    def _take(self, advice: Advice) -> None:
        with self._lock:
            if not self._recorded:
                self._reporter.advance(self._now())
            self._reporter.take(advice)

    def _keep_up(self) -> None:
        while not self._closed.wait(_UPKEEP):
            with self._lock:
                self._reporter.advance(self._now())
                self._mind_the_backlog()

    def _mind_the_backlog(self) -> None:
        """A statement that is dropped would leave the one before it standing, so the items turn stale first."""
        if self._recorded or self._closed.is_set() or self._signed_off == self._link.is_full():
            return
        if self._signed_off:
            self._signed_off = False
            self._filter.resend()
        else:
            _LOG.warning("Too many statements wait, so the items are stale until they have been delivered")
            self._filter.sign_off()
            self._signed_off = True

    def _await_room(self) -> None:
        end = time.monotonic() + _PATIENCE_OF_A_RECORDING
        while self._link.is_full() and not self._closed.wait(_UPKEEP):
            if time.monotonic() > end:
                raise DeliveryError("the other end takes no statements")


def _checked_address(url: str, job: str, device: str | None, options: Mapping[str, object]) -> SplitResult:
    """No error quotes the address, which may hold a password."""
    address = urlsplit(url)
    if address.scheme not in _OPTIONS or not address.hostname or "@" in address.netloc:
        raise ValueError("expected http://, https://, mqtt://, mqtts:// or kafka:// and HOST:PORT, with no login in it")
    if address.scheme != "kafka" and address.port == 0:
        raise ValueError("the port must be from 1 to 65535")
    for name, value in options.items():
        if value is not None and name not in _OPTIONS[address.scheme]:
            raise ValueError(f"{name} does not go with {address.scheme}://")
    if options["mqtt_version"] not in (None, "3.1.1", "5"):
        raise ValueError("mqtt_version is '3.1.1' or '5'")
    if options["password"] is not None and options["username"] is None:
        raise ValueError("a password needs a username")
    if not re.fullmatch(r"[A-Za-z0-9._-]+", job):
        raise ValueError("a job's name has only ASCII letters, digits, '.', '_' and '-'")
    if device is not None:
        check_device(device)
    elif address.scheme != "kafka":
        raise ValueError("a gateway needs the device's name")
    return address
