package io.polyband.source;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.input.BadInputException;
import io.polyband.time.EpochUnit;
import io.polyband.time.IsoTime;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Reads a record's time. A number in too small a unit would be a tick from 1970, late for ever, and one in too large a
 * unit a tick from the far future. So a number that is a recent time only in another unit is refused.
 *
 * @param pointer null for the Kafka timestamp
 * @param unit null to tell it by the number's size
 */
record MessageTime(@Nullable JsonPointer pointer, @Nullable EpochUnit unit) {
    private static final long RECENT = Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();

    /** Epoch milliseconds, no later than {@code latestAllowed}. */
    long of(ParsedRecord message, long latestAllowed) {
        long ts;
        try {
            ts = pointer == null ? ofKafka(message, latestAllowed) : ofField(message.at(pointer), latestAllowed);
        } catch (BadInputException e) {
            throw e.at(pointer == null ? "the Kafka timestamp" : "the time at " + pointer);
        }
        if (ts > latestAllowed) {
            throw new BadInputException(
                    "the time " + Instant.ofEpochMilli(ts) + " is further ahead of the wall clock than max-ahead");
        }
        return ts;
    }

    private static long ofKafka(ParsedRecord message, long latestAllowed) {
        if (message.kafkaTimestamp() < 0) {
            throw new BadInputException("there is none; point 'ts' at a field");
        }
        return ofNumber(BigDecimal.valueOf(message.kafkaTimestamp()), EpochUnit.MILLISECONDS, latestAllowed);
    }

    private long ofField(JsonNode field, long latestAllowed) {
        if (field.isMissingNode() || field.isNull()) {
            throw new BadInputException("there is none");
        }
        // A double here is NaN or infinite, since all other fractions are read as decimals.
        BigDecimal number =
                field.isNumber() && !field.isDouble() ? field.decimalValue() : ParsedRecord.numberIn(field.asText());
        if (number == null) {
            try {
                return IsoTime.toMillis(field.asText());
            } catch (BadInputException e) {
                throw new BadInputException(ParsedRecord.quote(field) + " is neither a number nor an ISO 8601 time", e);
            }
        }
        if (unit == null && !EpochUnit.showsUnit(number.doubleValue())) {
            throw new BadInputException(number + " is too small to show its unit; set ts-unit");
        }
        return ofNumber(number, unit == null ? EpochUnit.likelyFor(number.doubleValue()) : unit, latestAllowed);
    }

    private static long ofNumber(BigDecimal number, EpochUnit stated, long latestAllowed) {
        EpochUnit likely = EpochUnit.likelyFor(number.doubleValue());
        if (likely != stated) {
            long ts = likely.toMillis(number);
            if ((ts >= RECENT && ts <= latestAllowed) || likely.compareTo(stated) > 0) {
                throw new BadInputException(number + " looks like epoch " + likely.word() + " (" + likely.symbol()
                        + "), but must be in " + stated.word());
            }
        }
        return stated.toMillis(number);
    }
}
