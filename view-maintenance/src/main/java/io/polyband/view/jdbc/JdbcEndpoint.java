package io.polyband.view.jdbc;

import org.jspecify.annotations.Nullable;

/** A database, and a query. */
public record JdbcEndpoint(
        String url, @Nullable String user, @Nullable String password, String query) {
    /** Leaves out the address and the credentials. */
    @Override
    public String toString() {
        return "JdbcEndpoint[query=" + query + "]";
    }
}
