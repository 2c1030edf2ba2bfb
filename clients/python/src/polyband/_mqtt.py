"""Keeps a connection to the MQTT broker, with a last will, and publishes each message at least once."""

from __future__ import annotations

import socket
import ssl
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import SplitResult

from paho.mqtt import client as paho

from polyband._gateway import PATIENCE

#: The broker publishes the will of a device that has been silent for one and a half times so many seconds.
_KEEP_ALIVE = 20

_WILL = b'{"gone":true}'


@dataclass(frozen=True)
class Broker:
    url: SplitResult
    version: str
    username: str | None
    password: str | None = field(repr=False)
    tls: ssl.SSLContext | None


class _Connection:
    """It stays closed once it is lost, so that its owner learns of each gap."""

    def __init__(self, broker: Broker, client_id: str, will_topic: str | None, advise: Callable[[bytes], None]) -> None:
        self._changed = threading.Condition()
        self._accepted = False
        self._lost = ""
        self._published = self._acknowledged = -1
        self._will_topic = will_topic

        # The callbacks take what paho-mqtt 1 and 2 have in common.
        versions = getattr(paho, "CallbackAPIVersion", None)
        api: list[Any] = [versions.VERSION2] if versions else []
        protocol = paho.MQTTv5 if broker.version == "5" else paho.MQTTv311
        options: dict[str, Any] = {"client_id": client_id, "protocol": protocol, "reconnect_on_failure": False}
        self._client = paho.Client(*api, **options)
        self._client.on_connect = self._on_connect
        self._client.on_disconnect = lambda *details: self._lose("the connection was lost")
        self._client.on_publish = self._on_publish
        self._client.on_message = lambda client, data, message: advise(message.payload)
        self._client.on_socket_open = self._on_socket_open
        if broker.username is not None:
            self._client.username_pw_set(broker.username, broker.password)
        if will_topic is not None:
            self._client.will_set(will_topic, _WILL, qos=1)
        secure = broker.url.scheme == "mqtts"
        if secure:
            self._client.tls_set_context(broker.tls or ssl.create_default_context())
        self._client.connect(broker.url.hostname or "", broker.url.port or (8883 if secure else 1883), _KEEP_ALIVE)
        self._client.loop_start()

    def subscribe(self, topics: str) -> None:
        self._await(lambda: self._accepted)
        self._client.subscribe(topics)

    def publish(self, topic: str, message: bytes) -> None:
        self._published = self._client.publish(topic, message, qos=1).mid
        self._await(lambda: self._acknowledged == self._published)

    def check(self) -> None:
        if self._lost:
            raise OSError(self._lost)

    def close(self) -> None:
        if self._acknowledged != self._published and self._will_topic is not None:
            # The broker drops the will of a client that leaves in good order.
            self._client.publish(self._will_topic, _WILL)
        self._client.disconnect()
        self._client.loop_stop()

    def _await(self, condition: Callable[[], bool]) -> None:
        with self._changed:
            self._changed.wait_for(lambda: bool(self._lost) or condition(), PATIENCE)
            if not condition():
                raise OSError(self._lost or "it did not answer in time")

    def _lose(self, reason: str) -> None:
        with self._changed:
            self._lost = self._lost or reason
            self._changed.notify_all()

    @staticmethod
    def _on_socket_open(client: object, data: object, opened: Any) -> None:
        opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def _on_connect(self, client: object, data: object, flags: object, code: Any, *more: object) -> None:
        if code != 0:
            self._lose(f"it refused the connection: {paho.connack_string(code) if isinstance(code, int) else code}")
        with self._changed:
            self._accepted = code == 0
            self._changed.notify_all()

    def _on_publish(self, client: object, data: object, number: int, code: Any = None, *more: object) -> None:
        if code is not None and code.is_failure:
            self._lose(f"it refused a message: {code}")
            return
        with self._changed:
            self._acknowledged = number
            self._changed.notify_all()


class MqttCarrier:
    def __init__(self, broker: Broker, job: str, device: str, has_will: bool) -> None:
        self._broker = broker
        self._client_id = f"{job}-{device}"
        self._up = f"polyband/{job}/up/{device}"
        self._down = f"polyband/{job}/down/{device}/#"
        self._has_will = has_will
        self._connection: _Connection | None = None

    def attend(self, advise: Callable[[bytes], None]) -> None:
        self._use(advise, _Connection.check)

    def deliver(self, message: bytes, advise: Callable[[bytes], None]) -> None:
        self._use(advise, lambda connection: connection.publish(self._up, message))

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _use(self, advise: Callable[[bytes], None], step: Callable[[_Connection], None]) -> None:
        try:
            if self._connection is None:
                self._connection = _Connection(
                    self._broker, self._client_id, self._up if self._has_will else None, advise
                )
                self._connection.subscribe(self._down)
            step(self._connection)
        except OSError as failure:
            raise OSError(f"the MQTT broker at {self._broker.url.netloc}: {failure}") from failure
