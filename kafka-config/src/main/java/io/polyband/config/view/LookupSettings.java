package io.polyband.config.view;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A view's background service.
 *
 * @param fields for each field its JSON pointer or column; empty to take all of a query's columns
 * @param changedAt the JSON pointer, header or column that tells when a record last changed
 * @param timeout for one request
 * @param concurrency the most requests under way at once
 */
public record LookupSettings(
        Backend backend,
        Map<String, String> fields,
        @Nullable String changedAt,
        @Nullable RateLimit rateLimit,
        Duration timeout,
        int concurrency)
        implements Serializable {

    /** The kind of service. Addresses, headers and passwords may be secrets, and no {@code toString} shows them. */
    public sealed interface Backend extends Serializable {}

    /**
     * A service that answers with JSON.
     *
     * @param body the template of a POST's body, which may be empty; null for GET
     * @param notFound the statuses and JSON pointers that say that there is no such key; empty for the usual signs
     */
    public record Http(
            String url,
            @Nullable String body,
            Map<String, String> headers,
            @Nullable Auth auth,
            @Nullable Batch batch,
            List<String> notFound)
            implements Backend {
        @Override
        public String toString() {
            return "Http[headers=" + headers.keySet() + ", batch=" + batch + "]";
        }
    }

    /**
     * Several keys a request.
     *
     * @param records the JSON pointer to an array of records, or to an object with a record under each key
     * @param key in an array, the JSON pointer to a record's key
     * @param next the JSON pointer to the address of the next page
     */
    public record Batch(
            int size,
            String records,
            @Nullable String key,
            @Nullable String next) implements Serializable {
        /** Stands in where there is none. */
        public static final Batch NONE = new Batch(1, "", null, null);
    }

    /** Where bearer tokens come from. */
    public sealed interface Auth extends Serializable {}

    /** A file that someone else keeps up to date. */
    public record TokenFile(String path) implements Auth {}

    /** The client credentials of OAuth 2, with further parameters such as the scope. */
    public record OAuth(
            String url, String clientId, String clientSecret, Map<String, String> parameters, ClientAuth clientAuth)
            implements Auth {
        @Override
        public String toString() {
            return "OAuth[clientId=" + clientId + "]";
        }
    }

    /** Where the client's id and secret go in a request for a token. */
    public enum ClientAuth {
        BASIC,
        BODY
    }

    /** The form of a database's JSON, arrays and timestamps. */
    public enum Types {
        TEXT,
        JSON
    }

    /** A database. */
    public record Jdbc(
            String url, @Nullable String user, @Nullable String password, String query, Types types)
            implements Backend {
        @Override
        public String toString() {
            return "Jdbc[query=" + query + "]";
        }
    }

    /** At most so many requests in any such span of wall-clock time. */
    public record RateLimit(int requests, Duration span) implements Serializable {}
}
