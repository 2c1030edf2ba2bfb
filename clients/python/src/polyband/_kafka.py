"""Writes the ticks topic, and follows the source formulas and the partitions that hold its own items' bands."""

from __future__ import annotations

import logging
import math
import threading
import time
from collections.abc import Callable, Mapping
from typing import Any

from confluent_kafka import Consumer, KafkaException, Producer, TopicPartition

from polyband._filter import Statement
from polyband._formula import Formula
from polyband._link import BACKLOG, PATIENCE_AT_CLOSE, DeliveryError
from polyband._protocol import from_json, read_band, to_json
from polyband._recipes import Recipe, Recipes
from polyband._reporter import RESEND, Advice

_LOG = logging.getLogger("polyband")
_POLL = 0.1
_LONGEST_WAIT_FOR_TOPIC = 30.0

#: For so many seconds after a band, one of a lower order is a straggler.
_STRAGGLER = 5.0

_PRODUCER = {
    "partitioner": "murmur2_random",
    "enable.idempotence": True,
    "message.timeout.ms": 120_000,
    "queue.buffering.max.messages": 10_000_000,
}

#: A fetch waits at the broker, which answers as soon as it has a record.
_CONSUMER = {"fetch.wait.max.ms": 25_000, "enable.auto.commit": False, "auto.offset.reset": "earliest"}


def partition_of(key: bytes, count: int) -> int:
    """As Kafka's Java client chooses it, by murmur2."""
    factor, mask = 0x5BD1E995, 0xFFFFFFFF
    digest = 0x9747B28C ^ len(key)
    whole = len(key) - len(key) % 4
    for start in range(0, whole, 4):
        word = int.from_bytes(key[start : start + 4], "little") * factor & mask
        digest = (digest * factor ^ (word ^ word >> 24) * factor) & mask
    if whole < len(key):
        digest = (digest ^ int.from_bytes(key[whole:], "little")) * factor & mask
    digest = (digest ^ digest >> 13) * factor & mask
    return ((digest ^ digest >> 15) & 0x7FFFFFFF) % count


class KafkaLink:
    def __init__(self, servers: str, job: str, options: Mapping[str, Any], recorded: bool) -> None:
        shared = {**options, "bootstrap.servers": servers}
        # It joins no group, but the client wants to know of one.
        self._consumer_options = {**_CONSUMER, "group.id": f"{job}.publishers", **shared}
        try:
            self._producer = Producer({**_PRODUCER, **shared})
            self._consumer = Consumer(self._consumer_options)
        except KafkaException as failure:
            raise ValueError(f"a Kafka client cannot be made from these options ({failure.args[0].name()})") from None
        self._ticks, self._bands, self._formulas = (f"{job}.{end}" for end in ("ticks", "bands", "source-formulas"))
        self._recorded = recorded
        self._items: set[str] = set()
        self._counts: dict[str, int] = {}
        self._positions: dict[tuple[str, int], int] = {}
        self._followed_items = -1
        self._seen: dict[str, tuple[float, float]] = {}
        self._started_at = self._look_at = time.monotonic()
        self._owes_resend = False
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="polyband-bands", daemon=True)
        self._out: Callable[[Advice], None] = lambda advice: None
        self.loss: DeliveryError | None = None

    def start(self, out: Callable[[Advice], None]) -> None:
        self._out = out
        self._thread.start()

    def send(self, statement: Statement, revision: str) -> None:
        self._items.add(statement.item)
        value = None if math.isnan(statement.value) else statement.value
        record = {"item": statement.item, "ts": statement.ts, "value": value, "band": statement.band}
        message = to_json({**record, "validForMs": statement.valid_for})
        try:
            self._producer.produce(self._ticks, message, statement.item.encode(), on_delivery=self._on_delivery)
        except (BufferError, KafkaException) as failure:
            self._lose(str(failure))

    def is_full(self) -> bool:
        # One heartbeat states every item.
        return len(self._producer) >= BACKLOG + 2 * len(self._items)

    def close(self) -> None:
        self._closed.set()
        self._thread.join(PATIENCE_AT_CLOSE)
        if self._producer.flush(PATIENCE_AT_CLOSE) > 0 or self._owes_resend:
            raise self.loss or DeliveryError("statements were not delivered: Kafka did not answer in time")

    def _on_delivery(self, error: Any, record: object) -> None:
        if error is not None:
            self._lose(error.str())

    def _lose(self, reason: str) -> None:
        if not self._owes_resend:
            _LOG.warning("Records were lost, so every item is sent again: %s", reason)
        self.loss, self._owes_resend = DeliveryError(f"Kafka refused: {reason}"), True

    def _run(self) -> None:
        while not self._closed.is_set():
            self._producer.poll(0)
            if self._owes_resend:
                self._owes_resend = False
                self._out(RESEND)
            self._look_for_topics()
            self._follow_own_partitions()
            record = self._consumer.poll(_POLL)
            if record is not None and record.error() is None:
                self._take(record)
        self._consumer.close()

    def _look_for_topics(self) -> None:
        missing = [topic for topic in (self._bands, self._formulas) if topic not in self._counts]
        if not missing or time.monotonic() < self._look_at:
            return
        for topic in missing:
            try:
                count = len(self._consumer.list_topics(topic, timeout=2).topics[topic].partitions)
            except KafkaException:
                count = 0  # The broker is away, of which the producer tells.
            if count > 0:
                self._counts[topic], self._followed_items = count, -1
        now = time.monotonic()
        self._look_at = now + min((now - self._started_at) / 4, _LONGEST_WAIT_FOR_TOPIC)

    def _follow_own_partitions(self) -> None:
        items = list(self._items) if len(self._items) != self._followed_items else []
        wanted = {(self._formulas, 0)} if items and self._formulas in self._counts else set()
        if self._bands in self._counts:
            wanted |= {(self._bands, partition_of(item.encode(), self._counts[self._bands])) for item in items}
        if wanted - self._positions.keys():
            if self._positions:
                # Whatever it asked now would have to wait for the fetch that is under way.
                self._consumer.close()
                self._consumer = Consumer(self._consumer_options)
            try:
                self._positions |= {place: self._start_of(*place) for place in wanted - self._positions.keys()}
            except KafkaException:
                items = []  # The broker is away, so it tries again.
            self._consumer.assign([TopicPartition(*place, offset) for place, offset in self._positions.items()])
        self._followed_items = len(items) or self._followed_items

    def _start_of(self, topic: str, partition: int) -> int:
        """The job sends a band again to a source that shows it lacks it, but a recording cannot wait for that."""
        first, end = self._consumer.get_watermark_offsets(TopicPartition(topic, partition), timeout=2)
        return int(first if self._recorded or topic == self._formulas else end)

    def _take(self, record: Any) -> None:
        self._positions[record.topic(), record.partition()] = record.offset() + 1
        fields = from_json(record.value())
        try:
            if fields.get("version") == 1 and record.topic() == self._bands:
                self._take_band(fields)
            elif record.topic() == self._formulas:
                self._take_formulas(fields)
        except (KeyError, TypeError, ValueError):
            _LOG.debug("Skipping a band that cannot be read")

    def _take_band(self, fields: dict[str, Any]) -> None:
        item, order = fields["item"], float(fields["order"])
        last, seen_at = self._seen.get(item, (-math.inf, -math.inf))
        if item in self._items and (order > last or time.monotonic() - seen_at >= _STRAGGLER):
            self._seen[item] = order, time.monotonic()
            band = read_band([fields.get(name) for name in ("band", "share", "low", "high", "shrink", "least")])
            self._out(Advice(bands={item: band}, sent_at=int(order / 1000)))

    def _take_formulas(self, fields: dict[str, Any]) -> None:
        try:
            if fields.get("version") != 1:
                raise ValueError("they are not of version 1")
            recipes = [Recipe(one["name"], Formula(one["formula"]), one["atSource"]) for one in fields["definitions"]]
            self._out(Advice(recipes=Recipes(recipes), sent_at=int(fields["since"])))
        except (KeyError, TypeError, ValueError) as failure:
            _LOG.warning("Cannot use the job's formulas, so none is computed: %s", failure)
            self._out(Advice(recipes=Recipes()))
