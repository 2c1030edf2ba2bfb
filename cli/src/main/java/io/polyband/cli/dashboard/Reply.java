package io.polyband.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.feed.Json;
import java.net.HttpURLConnection;

/** The answer to a request. */
@SuppressWarnings("ArrayRecordComponent") // Replies are never compared.
record Reply(int status, String type, byte[] body) {
    static final String JSON = "application/json";

    static Reply text(String type, String text) {
        return new Reply(HttpURLConnection.HTTP_OK, type, text.getBytes(UTF_8));
    }

    static Reply json(JsonNode json) {
        return text(JSON, json.toString());
    }

    static Reply refusal(int status, String message) {
        return new Reply(status, JSON, Json.object(json -> json.writeStringField("message", message)));
    }
}
