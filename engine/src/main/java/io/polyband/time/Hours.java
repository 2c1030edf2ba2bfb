package io.polyband.time;

import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import java.io.Serializable;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The hours in which an item is expected to tick, such as {@code Mon-Fri 09:30-16:00 America/New_York}. A session that
 * ends no later than it starts runs into the next day. Thread-safe.
 */
public final class Hours implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final Pattern SPAN =
            Pattern.compile("(?:([A-Za-z, -]+?)\\s+)?(\\d\\d?):(\\d\\d)\\s*-\\s*(\\d\\d?):(\\d\\d)\\s+(\\S+)");
    private static final int DAY_MINUTES = 24 * 60;

    /** A silence that outlasts so many sessions is taken never to be too long. */
    private static final int MOST_SESSIONS = 4_000;

    /** The same hours on some days of the week, in minutes from midnight. */
    private record Span(Set<DayOfWeek> days, int opens, int closes, ZoneId zone) implements Serializable {}

    /** The first session that ends after any time from {@code asked} on. */
    private record Session(long asked, long opens, long closes) {}

    private final List<Span> spans;
    private final Set<LocalDate> holidays;

    /** Nearly every tick falls in the session of the one before. */
    private transient volatile @Nullable Session recent;

    /** No session starts on a holiday. It throws a {@link BadInputException} if some text is no span of hours. */
    public Hours(List<String> spans, Set<LocalDate> holidays) {
        this.spans = spans.stream().map(Hours::span).toList();
        this.holidays = Set.copyOf(holidays);
    }

    /** The time by which so many milliseconds of these hours have passed since {@code ts}. */
    public long after(long ts, long millis) {
        long left = millis;
        Session session = recent;
        if (session == null || ts < session.asked() || ts >= session.closes()) {
            session = sessionAfter(ts);
            recent = session;
        }
        long from = ts;
        for (int count = 0; count < MOST_SESSIONS; count++) {
            from = Math.max(from, session.opens());
            if (left <= session.closes() - from) {
                return from + left;
            }
            left -= session.closes() - from;
            from = session.closes();
            session = sessionAfter(from);
        }
        return Long.MAX_VALUE;
    }

    private Session sessionAfter(long ts) {
        return spans.stream()
                .map(span -> sessionAfter(ts, span))
                .min(Comparator.comparingLong(Session::opens))
                .orElseThrow();
    }

    private Session sessionAfter(long ts, Span span) {
        for (LocalDate day = LocalDate.ofInstant(Instant.ofEpochMilli(ts), span.zone())
                        .minusDays(1);
                ;
                day = day.plusDays(1)) {
            long closes = at(day, span.closes(), span.zone());
            if (closes > ts && span.days().contains(day.getDayOfWeek()) && !holidays.contains(day)) {
                return new Session(ts, Math.min(closes, at(day, span.opens(), span.zone())), closes);
            }
        }
    }

    private static long at(LocalDate day, int minutes, ZoneId zone) {
        return day.atStartOfDay().plusMinutes(minutes).atZone(zone).toInstant().toEpochMilli();
    }

    private static Span span(String text) {
        Matcher span = SPAN.matcher(text.strip());
        if (!span.matches()) {
            throw new BadInputException(
                    "expected days, hours and a zone, such as Mon-Fri 09:30-16:00 America/New_York");
        }
        int opens = minutes(span.group(2), span.group(3));
        int closes = minutes(span.group(4), span.group(5));
        return new Span(
                days(Objects.requireNonNullElse(span.group(1), "Mon-Sun")),
                opens,
                closes > opens ? closes : closes + DAY_MINUTES,
                Zones.parse(span.group(6)));
    }

    private static int minutes(String hour, String minute) {
        int minutes = 60 * Integer.parseInt(hour) + Integer.parseInt(minute);
        if (Integer.parseInt(minute) >= 60 || minutes > DAY_MINUTES) {
            throw new BadInputException(hour + ":" + minute + " is no time of day");
        }
        return minutes;
    }

    private static Set<DayOfWeek> days(String text) {
        Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
        for (String run : text.split(",", -1)) {
            String[] ends = run.split("-", 2);
            DayOfWeek last = day(ends[ends.length - 1]);
            for (DayOfWeek day = day(ends[0]); day != last; day = day.plus(1)) {
                days.add(day);
            }
            days.add(last);
        }
        return days;
    }

    private static DayOfWeek day(String text) {
        String name = text.strip().toUpperCase(Locale.ROOT);
        return Stream.of(DayOfWeek.values())
                .filter(day -> name.length() >= 3 && day.name().startsWith(name))
                .findAny()
                .orElseThrow(() -> new BadInputException(
                        "'" + Excerpt.of(text.strip()) + "' is no day; write Mon, Tue and so on"));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Hours that && spans.equals(that.spans) && holidays.equals(that.holidays);
    }

    @Override
    public int hashCode() {
        return Objects.hash(spans, holidays);
    }
}
