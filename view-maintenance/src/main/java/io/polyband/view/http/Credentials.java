package io.polyband.view.http;

import io.polyband.input.BadInputException;
import java.util.Map;
import java.util.function.Supplier;

/** Where a service's bearer tokens come from. No {@code toString} shows a secret. */
public sealed interface Credentials {
    /** Someone else keeps a file up to date. Reading it throws a {@link BadInputException} if it cannot be read. */
    record TokenFile(Supplier<String> content) implements Credentials {}

    /**
     * The client credentials grant of OAuth 2.
     *
     * @param parameters further ones for the form, such as the scope
     * @param inBody whether the client's id and secret go in the form, and not in a header
     */
    record OAuth(String url, String clientId, String clientSecret, Map<String, String> parameters, boolean inBody)
            implements Credentials {
        @Override
        public String toString() {
            return "OAuth[clientId=" + clientId + "]";
        }
    }
}
