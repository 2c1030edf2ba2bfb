package io.polyband.cli.shell;

import io.polyband.input.BadInputException;
import io.polyband.time.EpochUnit;
import io.polyband.time.IsoTime;
import java.math.BigDecimal;

/** Reads a flag whose value is a time. */
public final class TimeFlag {
    private TimeFlag() {}

    public static long parse(String flag, String text) {
        try {
            return text.matches("-?\\d+")
                    ? EpochUnit.MILLISECONDS.toMillis(new BigDecimal(text))
                    : IsoTime.toMillis(text);
        } catch (BadInputException e) {
            throw new BadInputException(
                    flag + " must be epoch milliseconds or a time such as 2025-02-13T14:31:00Z, and is '"
                            + Terminal.safe(text) + "'",
                    e);
        }
    }
}
