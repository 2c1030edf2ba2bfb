package io.polyband.view.lookup;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The errands that have not ended: which are sent next, and which run out of time. Not thread-safe. */
final class Agenda {
    /** What it takes beside the service to get an answer to the event that waits for it. */
    private static final long TRANSIT_MILLIS = 100;

    private static final int MOST_SUSPECTS = 100_000;

    private record Alarm(long time, Errand errand) {}

    private final Map<Errand.Urgency, Map<String, Errand>> waiting = new EnumMap<>(Errand.Urgency.class);
    private final PriorityQueue<Alarm> alarms = new PriorityQueue<>(Comparator.comparingLong(Alarm::time));

    /** Keys of a rejected batch, each with the size of batch that it is tried in next. */
    private final Map<String, Integer> suspects = new HashMap<>();

    private long answeredAt;
    private double latency;

    Agenda() {
        Stream.of(Errand.Urgency.values()).forEach(urgency -> waiting.put(urgency, new LinkedHashMap<>()));
    }

    void add(Errand errand) {
        errand.round.opened();
        alarms.add(new Alarm(errand.deadline, errand));
        queue(errand);
    }

    void queue(Errand errand) {
        if (!errand.hasEnded()) {
            Errand twin = queueOf(errand).put(errand.key(), errand);
            if (twin != null) {
                twin.end(null);
            }
        }
    }

    void end(Errand errand, @Nullable String failure) {
        queueOf(errand).remove(errand.key(), errand);
        errand.end(failure);
    }

    /** The errands that wait to ask for this key. */
    List<Errand> waitingFor(String key) {
        return waiting.values().stream()
                .flatMap(queue -> Stream.ofNullable(queue.get(key)))
                .toList();
    }

    /** The errands for the next request, up to so many. They stay here until they are {@linkplain #start started}. */
    List<Errand> next(int most, Predicate<String> busy, boolean refreshes) {
        List<Errand> batch = new ArrayList<>();
        int size = most;
        Set<String> keys = new HashSet<>();
        for (Map<String, Errand> queue : waiting.values()) {
            for (Errand errand : queue.values()) {
                if (errand.urgency == Errand.Urgency.REFRESH && !refreshes) {
                    break;
                }
                int own = suspects.getOrDefault(errand.key(), most);
                if (!busy.test(errand.key()) && (batch.isEmpty() || own == size) && keys.add(errand.key())) {
                    size = own;
                    batch.add(errand);
                    if (batch.size() >= size) {
                        return batch;
                    }
                }
            }
        }
        return batch;
    }

    void start(Errand errand, long now) {
        queueOf(errand).remove(errand.key());
        errand.start(now);
    }

    /** The service has answered a request that took this long. A backlog that live misses crowd out is not moving. */
    void answered(List<Errand> errands, long millis, long now) {
        answeredAt = errands.stream().allMatch(errand -> errand.urgency == Errand.Urgency.LIVE) ? answeredAt : now;
        latency += ((double) millis - latency) / 8;
    }

    /** Halves the batches in which this key is tried, until the key that spoils them stands alone. */
    void suspect(String key, int batchSize) {
        if (suspects.size() >= MOST_SUSPECTS) {
            suspects.clear();
        }
        suspects.put(key, (batchSize + 1) / 2);
    }

    void acquit(String key) {
        suspects.remove(key);
    }

    /**
     * Whether it is worth sending at this time. Under overload the oldest miss is always about to run out of time, so
     * without a lead every answer would come just too late.
     */
    boolean isInTime(Errand errand, long time) {
        errand.prolong(answeredAt);
        long lead = errand.urgency == Errand.Urgency.LIVE
                ? Math.min(errand.span / 2, TRANSIT_MILLIS + (long) (2 * latency))
                : 0;
        return time < errand.deadline - lead;
    }

    /** Takes the errands whose time is up. */
    List<Errand> overdue(long now) {
        List<Errand> overdue = new ArrayList<>();
        while (!alarms.isEmpty()
                && (alarms.element().time() <= now || alarms.element().errand().hasEnded())) {
            Errand errand = alarms.remove().errand();
            if (errand.hasEnded()) {
                continue;
            }
            if (!errand.underWay) {
                errand.prolong(answeredAt);
            }
            if (errand.deadline > now) {
                alarms.add(new Alarm(errand.deadline, errand));
            } else {
                overdue.add(errand);
            }
        }
        return overdue;
    }

    long nextAlarm() {
        return alarms.isEmpty() ? Long.MAX_VALUE : alarms.element().time();
    }

    private Map<String, Errand> queueOf(Errand errand) {
        return requireNonNull(waiting.get(errand.urgency));
    }
}
