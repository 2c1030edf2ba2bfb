package io.polyband.query;

import org.jspecify.annotations.Nullable;

/**
 * What a record of the queries topic does to the query with this id.
 *
 * @param query the query from now on. Null removes it, or with {@code refused} leaves whichever there is.
 * @param refused why the latest record for this id was not taken, if it was not
 */
public record QueryChange(
        String id, @Nullable Query query, @Nullable String refused) {

    public static QueryChange put(Query query) {
        return new QueryChange(query.id(), query, null);
    }

    public static QueryChange remove(String id) {
        return new QueryChange(id, null, null);
    }

    public static QueryChange refuse(String id, String reason) {
        return new QueryChange(id, null, reason);
    }

    /** The one change that does what {@code earlier} and then this one do. */
    public QueryChange after(@Nullable QueryChange earlier) {
        if (query != null || refused == null || earlier == null) {
            return this;
        }
        return earlier.query == null && earlier.refused == null ? earlier : new QueryChange(id, earlier.query, refused);
    }
}
