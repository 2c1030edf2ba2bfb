package io.polyband.view.lookup;

import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads how long a service wants to be left alone. A header that is junk, past or over a day ahead counts as absent. */
public final class PauseHeaders {
    private static final long MAX_MILLIS = Duration.ofDays(1).toMillis();
    private static final List<String> PREFIXES = List.of("RateLimit-", "X-RateLimit-", "X-Rate-Limit-");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,15}(\\.\\d+)?");

    /** A reset this large is a time since 1970, in seconds or, from a thousand times this, in milliseconds. */
    private static final double EPOCH_SECONDS = 1e9;

    private PauseHeaders() {}

    /** Whether the response says that no requests remain. */
    static boolean noneRemain(HttpHeaders headers) {
        return PREFIXES.stream()
                .flatMap(prefix -> headers.firstValue(prefix + "Remaining").stream())
                .anyMatch(remaining -> remaining.matches("0+(\\.0*)?"));
    }

    /** The wait that {@code Retry-After} asks for, in milliseconds, or 0. */
    public static long retryAfter(HttpHeaders headers, long now) {
        return headers.firstValue("Retry-After")
                .map(text -> millis(text, headers, now))
                .orElse(0L);
    }

    /** The time until the service's rate limit is reset, in milliseconds, or 0. */
    static long reset(HttpHeaders headers, long now) {
        return PREFIXES.stream()
                .flatMap(prefix -> headers.firstValue(prefix + "Reset").stream())
                .mapToLong(text -> millis(text, headers, now))
                .max()
                .orElse(0);
    }

    private static long millis(String text, HttpHeaders headers, long now) {
        // A point in time is by the server's clock, which need not agree with ours.
        long serverNow = headers.firstValue("Date").flatMap(PauseHeaders::date).orElse(now);
        double wait;
        if (NUMBER.matcher(text).matches()) {
            double number = Double.parseDouble(text);
            double asMillis = number >= 1000 * EPOCH_SECONDS ? number : 1000 * number;
            wait = number >= EPOCH_SECONDS ? asMillis - serverNow : asMillis;
        } else {
            wait = date(text).map(time -> time - serverNow).orElse(0L);
        }
        return wait > 0 && wait <= MAX_MILLIS ? (long) Math.ceil(wait) : 0;
    }

    private static Optional<Long> date(String text) {
        boolean iso = !text.isEmpty() && !text.contains(" ");
        try {
            DateTimeFormatter format = iso ? DateTimeFormatter.ISO_DATE_TIME : DateTimeFormatter.RFC_1123_DATE_TIME;
            return Optional.of(ZonedDateTime.parse(text, format).toInstant().toEpochMilli());
        } catch (DateTimeParseException | ArithmeticException junk) {
            return Optional.empty();
        }
    }
}
