package io.polyband.time;

import io.polyband.input.BadInputException;
import java.time.DateTimeException;
import java.time.ZoneId;

/** Time zones as users write them. */
public final class Zones {
    private Zones() {}

    /** The zone with this name or offset, or a {@link BadInputException}. */
    public static ZoneId parse(String text) {
        try {
            return ZoneId.of(text.strip());
        } catch (DateTimeException e) {
            throw new BadInputException("expected a zone such as America/New_York, UTC or -05:00", e);
        }
    }
}
