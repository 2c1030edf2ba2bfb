package io.polyband.config;

import java.io.Serializable;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The sections {@code results} and {@code alerts}.
 *
 * @param repeatAfter the wall-clock time after which an unchanged result is published again
 * @param latest whether each query's newest result is also kept in a compacted topic
 */
public record ResultSettings(
        Duration repeatAfter, boolean latest, @Nullable Webhook webhook) implements Serializable {

    /** Where changes of alerts are posted. The address and the headers may hold secrets. */
    public record Webhook(URI url, Map<String, String> headers, Format format, Duration timeout)
            implements Serializable {
        /** What the receiver expects. */
        public enum Format {
            JSON,
            ALERTMANAGER,
            SLACK
        }

        @Override
        public String toString() {
            return "Webhook[format=" + format + ", timeout=" + timeout + "]";
        }
    }
}
