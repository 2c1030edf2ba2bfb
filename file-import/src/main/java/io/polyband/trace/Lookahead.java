package io.polyband.trace;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Searches a whole file for what one cell leaves open, such as a day above 12 that settles 01/02/2025. */
interface Lookahead {

    /** The answer of the first row that gives one. On live input, only the rows that came first are asked. */
    <T> Optional<T> first(Function<Row, @Nullable T> question);
}
