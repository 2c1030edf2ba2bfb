package io.polyband.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.feed.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** What a server answered to a GET. */
public record HttpGet(int status, String body) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** The headers alternate between name and value. */
    public static HttpGet of(URI address, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(address).timeout(JobTopics.PATIENCE);
        HttpResponse<String> response = CLIENT.sendAsync(
                        (headers.length == 0 ? request : request.headers(headers)).build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
        return new HttpGet(response.statusCode(), response.body());
    }

    public JsonNode json() {
        return Json.tree(body.getBytes(UTF_8));
    }
}
