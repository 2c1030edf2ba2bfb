package io.polyband.record;

import io.polyband.feed.Json;
import io.polyband.feed.TickJson;
import io.polyband.filter.Tick;

/** A record of the late topic: a tick, and the clock that it missed. */
public record LateTick(Tick tick, long clock) {

    public byte[] toJson() {
        return Json.object(json -> {
            TickJson.writeFields(json, tick);
            json.writeNumberField("clock", clock);
        });
    }
}
