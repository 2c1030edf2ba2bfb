package io.polyband.trace;

import org.jspecify.annotations.Nullable;

/**
 * A minute as one file writes it in ISO 8601. Most rows of a dense file differ from the row before only in their
 * seconds, and reading just those is several times faster than reading a date.
 *
 * @param prefix the text up to the seconds
 * @param suffix the text after the seconds and their fraction: the offset, if any
 * @param start the minute's first millisecond
 */
record IsoMinute(String prefix, String suffix, long start) {
    private static final int SECONDS = "2025-02-13T14:31:".length();

    /** The minute of a text that has been read as {@code millis}; null if the text has another shape. */
    static @Nullable IsoMinute of(String text, long millis) {
        int within = millisWithin(text);
        return within < 0 || text.startsWith("24", SECONDS - "24:00:".length())
                ? null
                : new IsoMinute(text.substring(0, SECONDS), text.substring(endOfSeconds(text)), millis - within);
    }

    boolean covers(String text) {
        return text.startsWith(prefix)
                && millisWithin(text) >= 0
                && text.endsWith(suffix)
                && endOfSeconds(text) + suffix.length() == text.length();
    }

    long toMillis(String text) {
        return start + millisWithin(text);
    }

    /** The seconds and their fraction in milliseconds, or -1 if they are not where ISO 8601 has them. */
    private static int millisWithin(String text) {
        if (!isDigit(text, SECONDS + 1)
                || !isDigit(text, SECONDS)
                || text.charAt(SECONDS) > '5'
                || text.indexOf(':') != SECONDS - ":31:".length()
                || text.startsWith(":", SECONDS + 2)
                || text.startsWith(",", SECONDS + 2)) {
            return -1;
        }
        int end = endOfSeconds(text);
        int millis = Integer.parseInt(text, SECONDS, SECONDS + 2, 10);
        for (int i = SECONDS + 3; i < SECONDS + 6; i++) {
            millis = 10 * millis + (i < end ? text.charAt(i) - '0' : 0);
        }
        return millis;
    }

    private static int endOfSeconds(String text) {
        int end = SECONDS + 2;
        if (text.startsWith(".", end) && isDigit(text, end + 1)) {
            do {
                end++;
            } while (isDigit(text, end));
        }
        return end;
    }

    private static boolean isDigit(String text, int at) {
        return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
    }
}
