package io.polyband.view.http;

import java.net.http.HttpRequest;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP service that answers with JSON. The constructor throws {@link IllegalArgumentException} with a message for the user.
 *
 * @param body the template of a POST's body, which may be empty; null for GET
 */
public record HttpEndpoint(
        String url,
        @Nullable String body,
        Map<String, String> headers,
        @Nullable Credentials credentials,
        JsonLayout layout,
        @Nullable Preload preload) {

    /** The address of a list of all records. */
    public record Preload(String url, JsonLayout.Records records) {
        @Override
        public String toString() {
            return "Preload[records=" + records + "]";
        }
    }

    public HttpEndpoint {
        var unused = new RequestTemplate(url, body, layout.batch() != null);
        if (preload != null) {
            Addresses.check(preload.url(), "preload's url");
        }
        if (credentials instanceof Credentials.OAuth oauth) {
            Addresses.check(oauth.url(), "token-url");
        }
        headers.forEach((name, value) -> {
            try {
                HttpRequest.newBuilder().header(name, value);
            } catch (IllegalArgumentException quotesTheValue) {
                throw new IllegalArgumentException("the header '" + name + "' cannot be set, or has a line break or"
                        + " another forbidden character in its name or value");
            }
        });
    }

    /** Leaves out the address, the body and the headers' values, which may hold secrets. */
    @Override
    public String toString() {
        return "HttpEndpoint[headers=" + headers.keySet() + ", layout=" + layout + "]";
    }
}
