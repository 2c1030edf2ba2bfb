package io.polyband.record;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.feed.Json;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A record that could not be read, and why.
 *
 * @param key the original key in Base64, or null if it had none
 * @param bytes the original value in Base64, cut to {@link #MAX_KEPT_BYTES}, or null if it had none
 * @param size the length of the original value in bytes
 * @param text the start of the original value as text, for people
 */
public record DeadLetter(
        String reason,
        String topic,
        int partition,
        long offset,
        @Nullable String key,
        @Nullable String bytes,
        int size,
        String text) {

    /** In Base64 and with all other fields, this much still fits a broker's default limit of 1 MB. */
    public static final int MAX_KEPT_BYTES = 700_000;

    private static final int MAX_KEY_BYTES = 10_000;
    private static final int MAX_TEXT = 1_000;

    public static DeadLetter of(ConsumerRecord<byte[], byte[]> record, String reason) {
        byte[] value = record.value() == null ? new byte[0] : record.value();
        return new DeadLetter(
                reason.substring(0, Math.min(reason.length(), MAX_TEXT)),
                record.topic(),
                record.partition(),
                record.offset(),
                base64(record.key(), MAX_KEY_BYTES),
                base64(record.value(), MAX_KEPT_BYTES),
                value.length,
                new String(value, 0, Math.min(value.length, MAX_TEXT), StandardCharsets.UTF_8));
    }

    public byte[] toJson() {
        return Json.object(json -> {
            json.writeStringField("reason", reason);
            json.writeStringField("topic", topic);
            json.writeNumberField("partition", partition);
            json.writeNumberField("offset", offset);
            json.writeStringField("text", text);
            json.writeNumberField("size", size);
            json.writeStringField("key", key);
            json.writeStringField("bytes", bytes);
        });
    }

    public static Optional<DeadLetter> read(byte @Nullable [] record) {
        JsonNode json = Json.tree(record);
        return !json.path("reason").isTextual()
                ? Optional.empty()
                : Optional.of(new DeadLetter(
                        json.path("reason").asText(),
                        json.path("topic").asText(),
                        json.path("partition").asInt(),
                        json.path("offset").asLong(),
                        json.path("key").textValue(),
                        json.path("bytes").textValue(),
                        json.path("size").asInt(),
                        json.path("text").asText()));
    }

    private static @Nullable String base64(byte @Nullable [] bytes, int limit) {
        return bytes == null
                ? null
                : Base64.getEncoder().encodeToString(Arrays.copyOf(bytes, Math.min(bytes.length, limit)));
    }
}
