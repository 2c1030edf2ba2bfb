"""The publisher over HTTP, against a stand-in that fails on demand. The Java tests run it against the real gateway."""

import json
import random
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from polyband import DeliveryError, Publisher, _gateway


class Gateway(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.status, self.advice, self.frames, self.requests = 200, {}, [], []


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        lines = self.rfile.read(int(self.headers["Content-Length"])).splitlines()
        status, body = self.server.status, json.dumps(self.server.advice).encode()
        self.server.frames += map(json.loads, lines if status == 200 else [])
        self.server.requests.append((self.path, self.headers["Authorization"]))
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Polyband-Tag", "abc")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *details):
        pass


@pytest.fixture
def gateway():
    with Gateway() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def wait_until(condition):
    end = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.005)


def test_the_last_frame_covers_every_reading_through_an_outage(gateway):
    gateway.advice = {"bands": {"x": [3]}}
    walk, readings = random.Random(1), [0.0]
    with Publisher(gateway.url, "job", "d", token="t0k", own_times=True) as publisher:
        publisher.publish({"x": 0}, 0)
        wait_until(
            lambda: publisher.publish({"x": 0.5}, 0) or publisher.publish({"x": 0}, 0) or len(gateway.requests) > 1
        )
        gateway.status = 503
        for ts in range(1, 2000):
            readings.append(readings[-1] + walk.gauss(0, 1))
            publisher.publish({"x": readings[-1]}, ts)
        asked = len(gateway.requests)
        wait_until(lambda: len(gateway.requests) > asked)
        gateway.status = 200

    for ts, reading in enumerate(readings):
        value, band = [frame["x"] for frame in gateway.frames if frame["ts"] <= ts][-1]
        assert value - band <= reading <= value + band
    assert len(gateway.frames) < len(readings) / 5
    assert gateway.requests[0] == ("/job/d", "Bearer t0k")
    assert gateway.requests[-1] == ("/job/d?have=abc", "Bearer t0k")


def test_a_silent_device_sends_heartbeats_and_signs_off(gateway):
    with Publisher(gateway.url, "job", "d", heartbeat=0.05) as publisher:
        publisher.publish({"x": 1, "y": None})
        wait_until(lambda: len(gateway.frames) >= 3)

    assert {(str(frame["x"]), str(frame["y"])) for frame in gateway.frames} == {("[1.0, 0.0]", "[None, 0.0]")}
    assert [frame["for"] == 1 for frame in gateway.frames[-2:]] == [False, True]


def test_a_full_backlog_makes_the_items_stale_until_there_is_room(gateway, monkeypatch):
    monkeypatch.setattr(_gateway, "BACKLOG", 3)
    gateway.status = 503
    with Publisher(gateway.url, "job", "d") as publisher:
        for value in range(10):
            publisher.publish({"x": value})
            time.sleep(0.002)
        gateway.status = 200
        wait_until(lambda: any(frame["x"][0] == 9 for frame in gateway.frames))

    said = [(frame["x"][0], frame["for"]) for frame in gateway.frames]
    assert said[:5] == [(0, 60_000), (1, 60_000), (2, 60_000), (2, 1), (9, 60_000)]


def test_a_recording_raises_for_a_rejected_message(gateway):
    gateway.status, gateway.advice = 400, "too far ahead"
    publisher = Publisher(gateway.url, "job", "d", own_times=True)
    publisher.publish({"x": 1}, 5)

    with pytest.raises(DeliveryError, match=r"400.*too far ahead"):
        publisher.close()


def test_bad_readings_are_refused_whole(gateway):
    with Publisher(gateway.url, "job", "d", own_times=True) as publisher:
        publisher.publish({"x": 1}, 5)
        for values, ts, reason in [({"x": 2}, 4, "order"), ({"x": 2, "ts": 3}, 6, "channel"), ({"x": 2}, None, "time")]:
            with pytest.raises(ValueError, match=reason):
                publisher.publish(values, ts)

    assert [frame["x"] for frame in gateway.frames] == [[1, 0]]


@pytest.mark.parametrize(
    ("url", "device", "options", "reason"),
    [
        ("127.0.0.1:1", "d", {}, "expected http"),
        ("mqtt://me:s3cret@127.0.0.1:1", "d", {}, "no login"),
        ("http://127.0.0.1:1", "a.b", {}, "device's name"),
        ("http://127.0.0.1:1", None, {}, "device's name"),
        ("http://127.0.0.1:1", "d", {"password": "s3cret"}, "does not go with http"),
        ("http://127.0.0.1:1", "d", {"token": "s3cret\n"}, "line break"),
        ("http://127.0.0.1:1", "d", {"heartbeat": 0}, "heartbeat"),
    ],
)
def test_a_mistaken_option_is_named_and_no_secret_is(url, device, options, reason):
    with pytest.raises(ValueError, match=reason) as refusal:
        Publisher(url, "job", device, **options)

    assert "s3cret" not in str(refusal.value)
