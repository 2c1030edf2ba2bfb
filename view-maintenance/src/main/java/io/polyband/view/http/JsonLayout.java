package io.polyband.view.http;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where things are in a service's responses.
 *
 * @param fields for each field, its JSON pointer within a key's record
 * @param batch null for one key a request
 * @param notFound the statuses, and the JSON pointers with a value, that say that there is no such key; empty for the usual signs
 * @param changedAt the JSON pointer within a record, or the header, that tells when it last changed
 */
public record JsonLayout(
        Map<String, String> fields,
        @Nullable Batch batch,
        List<String> notFound,
        @Nullable String changedAt) {
    /** Several keys a request. */
    public record Batch(int size, Records records) {}

    /**
     * Several records in a response.
     *
     * @param at the pointer to an array of records, or to an object with a record under each key
     * @param key in an array, the pointer to a record's key
     * @param next the pointer to the address of the next page; null if that is in a {@code Link} header
     */
    public record Records(
            String at, @Nullable String key, @Nullable String next) {}
}
