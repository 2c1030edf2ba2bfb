package io.polyband.cli.replay;

import io.polyband.filter.Filter;
import io.polyband.input.BadInputException;
import io.polyband.time.Durations;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --delay} flag, as a picocli mixin. */
public final class DelayOption {
    @Option(
            names = "--delay",
            paramLabel = "TIME|never",
            description = "The event time that a band takes to reach its source (default: 0).")
    @Nullable
    String text;

    boolean isGiven() {
        return text != null;
    }

    /** The delay, or {@link Filter#NEVER}. */
    public long millis() {
        if (text == null) {
            return 0;
        }
        try {
            return text.equals("never") ? Filter.NEVER : Durations.parse(text).toMillis();
        } catch (BadInputException e) {
            throw e.at("--delay");
        }
    }
}
