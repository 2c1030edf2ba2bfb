package io.polyband.view.join;

import io.polyband.view.window.SlidingWindows;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The events that wait for fields. Those of one key leave in the order in which they came. Not thread-safe. */
final class WaitingRoom {
    /** Past either limit the oldest event leaves at once. */
    static final int MOST_EVENTS = 100_000;

    private static final long MOST_BYTES = 64 << 20;

    /** A backlog is read no further once its events take one part in this many of either limit. */
    private static final int BACKLOG_SHARE = 10;

    /** A waiting event. One that is patient waits for word of its key, and its deadline is only a last resort. */
    static final class Guest {
        final KeyedEvent event;
        final long turn;
        final long arrivedAt;

        @Nullable
        String reason;

        private final long number;
        private long deadline;
        private boolean patient;

        private Guest(KeyedEvent event, long turn, long arrivedAt, long number) {
            this.event = event;
            this.turn = turn;
            this.arrivedAt = arrivedAt;
            this.number = number;
        }

        boolean isPatient() {
            return patient;
        }
    }

    private final SlidingWindows windows;
    private final Map<String, Deque<Guest>> byKey = new HashMap<>();
    private final Set<Guest> byArrival = new LinkedHashSet<>();
    private final NavigableSet<Guest> byDeadline = new TreeSet<>(
            Comparator.<Guest>comparingLong(guest -> guest.deadline).thenComparingLong(guest -> guest.number));
    private final NavigableMap<Long, Integer> byWindow = new TreeMap<>();
    private long arrivals;
    private long bytes;
    private int patientEvents;
    private long patientBytes;

    WaitingRoom(SlidingWindows windows) {
        this.windows = windows;
    }

    Guest add(KeyedEvent event, long turn, long arrivedAt, long deadline, boolean patient) {
        Guest guest = new Guest(event, turn, arrivedAt, arrivals++);
        byKey.computeIfAbsent(event.key(), key -> new ArrayDeque<>(2)).add(guest);
        byArrival.add(guest);
        byWindow.merge(windows.endAfter(event.ts()), 1, Integer::sum);
        bytes += size(guest);
        time(guest, deadline, patient);
        return guest;
    }

    void time(Guest guest, long deadline, boolean patient) {
        untime(guest);
        guest.deadline = deadline;
        guest.patient = patient;
        patientEvents += patient ? 1 : 0;
        patientBytes += patient ? size(guest) : 0;
        byDeadline.add(guest);
    }

    private void untime(Guest guest) {
        byDeadline.remove(guest);
        patientEvents -= guest.patient ? 1 : 0;
        patientBytes -= guest.patient ? size(guest) : 0;
    }

    Collection<Guest> of(String key) {
        Deque<Guest> queue = byKey.get(key);
        return queue == null ? List.of() : queue;
    }

    Collection<Guest> all() {
        return byArrival;
    }

    /** Lets a key's events leave, up to the first that is not {@code due}. */
    void release(String key, Predicate<Guest> due, Consumer<Guest> out) {
        Deque<Guest> queue = byKey.get(key);
        while (queue != null && !queue.isEmpty() && due.test(queue.element())) {
            Guest guest = queue.remove();
            if (queue.isEmpty()) {
                byKey.remove(key);
            }
            untime(guest);
            byArrival.remove(guest);
            byWindow.compute(
                    windows.endAfter(guest.event.ts()), (end, count) -> count == null || count == 1 ? null : count - 1);
            bytes -= size(guest);
            out.accept(guest);
        }
    }

    /** Lets those leave whose time is up, each behind the earlier events of its key. */
    void releaseOverdue(long now, Consumer<Guest> out) {
        while (!byDeadline.isEmpty() && byDeadline.first().deadline <= now) {
            releaseUpTo(byDeadline.first(), out);
        }
    }

    void releaseExcess(Consumer<Guest> out) {
        while (byArrival.size() > MOST_EVENTS || bytes > MOST_BYTES) {
            releaseUpTo(byArrival.iterator().next(), out);
        }
    }

    void releaseAll(Consumer<Guest> out) {
        List.copyOf(byArrival).forEach(guest -> releaseUpTo(guest, out));
    }

    private void releaseUpTo(Guest last, Consumer<Guest> out) {
        release(last.event.key(), guest -> guest.number <= last.number, out);
    }

    /** All rooms together are to hold no more of a backlog than one could. */
    boolean isCrowded(int rooms) {
        return patientEvents >= MOST_EVENTS / Math.max(BACKLOG_SHARE, rooms)
                || patientBytes >= MOST_BYTES / BACKLOG_SHARE;
    }

    /** The first end after this one of a window that has a waiting event. */
    long firstWindowAfter(long end) {
        return Objects.requireNonNullElse(byWindow.higherKey(end), Long.MAX_VALUE);
    }

    private static long size(Guest guest) {
        return (long) guest.event.json().length + guest.event.key().length();
    }
}
