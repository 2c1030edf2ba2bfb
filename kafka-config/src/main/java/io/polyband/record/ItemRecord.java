package io.polyband.record;

import io.polyband.feed.Json;
import io.polyband.item.ItemState;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A record of the topic of item states: an item, and the run that has listed it. */
public record ItemRecord(ItemState state, long run) {
    public byte[] toJson() {
        return Json.object(json -> {
            json.writeStringField("item", state.item());
            if (state.hasTicked()) {
                json.writeNumberField("ts", state.ts());
                Json.numberOrNull(json, "value", state.value());
            }
            json.writeNumberField("late", state.late());
            json.writeNumberField("refused", state.refused());
            if (state.refusal() != null) {
                json.writeStringField("refusal", state.refusal());
            }
            json.writeBooleanField("read", state.read());
            json.writeNumberField("run", run);
        });
    }

    public static Optional<ItemRecord> read(byte @Nullable [] record) {
        return Optional.of(Json.tree(record))
                .filter(json -> json.path("item").isTextual())
                .map(json -> new ItemRecord(
                        new ItemState(
                                json.path("item").asText(),
                                json.path("ts").asLong(Long.MIN_VALUE),
                                json.path("value").asDouble(Double.NaN),
                                json.path("late").asLong(),
                                json.path("refused").asLong(),
                                json.path("refusal").textValue(),
                                json.path("read").asBoolean()),
                        json.path("run").asLong()));
    }
}
