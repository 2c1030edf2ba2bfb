package io.polyband.view.http;

import io.polyband.view.field.ChangeTimes;
import io.polyband.view.field.Value;
import io.polyband.view.lookup.Service;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.utils.DateUtils;

/** Reads how long a service wants to be left alone. A header that is junk or in the past counts as absent. */
public final class PauseHeaders {
    /** No quota runs for longer than a month, and a pause outlives a restart. */
    private static final long MAX_MILLIS = Duration.ofDays(31).toMillis();

    /** GitHub asks for this much when a limit has struck that its headers do not tell of. */
    private static final long UNTOLD_LIMIT_MILLIS = 60_000;

    private static final List<String> PREFIXES = List.of("RateLimit-", "X-RateLimit-", "X-Rate-Limit-");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,15}(\\.\\d+)?");
    private static final DateTimeFormatter ASCTIME =
            DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.US).withZone(ZoneOffset.UTC);
    private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"");
    private static final Pattern REMAINING = Pattern.compile("\\b(?:r|remaining)=(\\d+)");
    private static final Pattern RESET = Pattern.compile("\\b(?:t|reset)=(\\d+)");

    /** A reset this large is a time since 1970, in seconds or, from a thousand times this, in milliseconds. */
    private static final double EPOCH_SECONDS = 1e9;

    /** One limit of a service. {@code remaining} is empty if the service does not say. */
    private record Quota(String remaining, long resetMillis) {
        boolean isUsedUp() {
            return remaining.matches("0+(\\.0*)?");
        }
    }

    private PauseHeaders() {}

    /** The wait that {@code Retry-After} asks for, in milliseconds, or 0. */
    public static long retryAfter(HttpHeaders headers, long now) {
        return headers.firstValue("Retry-After")
                .map(text -> millis(text, headers, now))
                .orElse(0L);
    }

    /** Whether the response says that no requests remain. */
    static boolean noneRemain(HttpHeaders headers, long now) {
        return quotas(headers, now).stream().anyMatch(Quota::isUsedUp);
    }

    /** The time until every limit that is used up has been reset, in milliseconds, or 0. */
    static long untilReset(HttpHeaders headers, long now) {
        return quotas(headers, now).stream()
                .filter(Quota::isUsedUp)
                .mapToLong(Quota::resetMillis)
                .max()
                .orElse(0);
    }

    /** The pause after "too many requests". {@code secondary} is whether the body blames a limit beside the headers'. */
    static Service.Pause afterRefusal(HttpHeaders headers, boolean secondary, long now) {
        long told = retryAfter(headers, now) > 0 ? retryAfter(headers, now) : untilReset(headers, now);
        if (told > 0 || secondary) {
            return told > 0 ? new Service.Pause(told, true) : new Service.Pause(UNTOLD_LIMIT_MILLIS, false);
        }
        // A limit that has requests left is not the one that struck, so its reset may be far too late.
        return quotas(headers, now).stream()
                .filter(quota -> quota.resetMillis() > 0)
                .map(quota -> quota.remaining().isEmpty()
                        ? new Service.Pause(quota.resetMillis(), true)
                        : new Service.Pause(Math.min(UNTOLD_LIMIT_MILLIS, quota.resetMillis()), false))
                .max(Comparator.comparingLong(Service.Pause::millis))
                .orElse(Service.Pause.NONE);
    }

    private static List<Quota> quotas(HttpHeaders headers, long now) {
        List<Quota> quotas = new ArrayList<>();
        for (String prefix : PREFIXES) {
            quotas.add(new Quota(
                    headers.firstValue(prefix + "Remaining").orElse(""),
                    millis(headers.firstValue(prefix + "Reset").orElse(""), headers, now)));
        }
        for (String header : headers.allValues("RateLimit")) {
            // The IETF's draft lists "name";r=0;t=30 for each limit. Earlier it had one: limit=9, remaining=0,
            // reset=30.
            String unnamed = QUOTED.matcher(header).replaceAll("");
            for (String quota : unnamed.contains(";") ? List.of(unnamed.split(",", -1)) : List.of(unnamed)) {
                quotas.add(new Quota(find(REMAINING, quota), millis(find(RESET, quota), headers, now)));
            }
        }
        return quotas;
    }

    private static String find(Pattern parameter, String quota) {
        Matcher found = parameter.matcher(quota);
        return found.find() ? found.group(1) : "";
    }

    private static long millis(String text, HttpHeaders headers, long now) {
        if (text.isEmpty()) {
            return 0;
        }
        // A point in time is by the server's clock, which need not agree with ours.
        long serverNow = date(headers.firstValue("Date").orElse("")).orElse(now);
        double wait;
        if (NUMBER.matcher(text).matches()) {
            double number = Double.parseDouble(text);
            double asMillis = number >= 1000 * EPOCH_SECONDS ? number : 1000 * number;
            wait = number >= EPOCH_SECONDS ? asMillis - (double) serverNow : asMillis;
        } else {
            wait = (double) (date(text).orElse(serverNow) - serverNow);
        }
        return Math.max(0, Math.min(MAX_MILLIS, (long) Math.ceil(wait)));
    }

    /** Any of HTTP's three forms of a date, or ISO 8601. */
    static OptionalLong date(String text) {
        Instant date = DateUtils.parseDate(text, DateUtils.FORMATTER_RFC1123, DateUtils.FORMATTER_RFC1036, ASCTIME);
        return date == null ? ChangeTimes.of(new Value.Text(text)) : OptionalLong.of(date.toEpochMilli());
    }
}
