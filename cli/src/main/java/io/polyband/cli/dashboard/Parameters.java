package io.polyband.cli.dashboard;

import io.netty.handler.codec.http.QueryStringDecoder;
import io.polyband.input.BadInputException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The parameters of a request. */
record Parameters(Map<String, List<String>> given) {
    private static final int DEFAULT_LIMIT = 1_000;
    private static final int MOST_LIMIT = 10_000;

    /** The server has refused a request whose escapes are broken. */
    static Parameters parse(@Nullable String rawQuery) {
        return new Parameters(new QueryStringDecoder(Objects.requireNonNullElse(rawQuery, ""), false).parameters());
    }

    List<String> all(String name) {
        return given.getOrDefault(name, List.of());
    }

    /** Empty if it is not given. */
    String text(String name) {
        return all(name).stream().findFirst().orElse("");
    }

    int number(String name, int absent, int least, int most) {
        String text = text(name);
        if (!text.isEmpty()
                && (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least || Integer.parseInt(text) > most)) {
            throw new BadInputException("'" + name + "' must be a whole number from " + least + " to " + most + ".");
        }
        return text.isEmpty() ? absent : Integer.parseInt(text);
    }

    int limit() {
        return number("limit", DEFAULT_LIMIT, 1, MOST_LIMIT);
    }
}
