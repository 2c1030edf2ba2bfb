package io.polyband.view.local;

import io.polyband.view.estimate.Estimator;
import io.polyband.view.estimate.Gap;
import io.polyband.view.field.Value;
import io.polyband.view.lookup.Reply;
import io.polyband.view.policy.LookupPolicy;
import io.polyband.view.window.KeyCount;
import io.polyband.view.window.StateMap;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cached background values of one view, and what has been learned about them.
 *
 * <p>It neither reads a clock nor calls a service: the caller {@link #begin}s a window, looks up the keys that the
 * evaluation plans, and hands in each reply. Not thread-safe.
 */
public final class LocalView {
    /** A key that the service does not know is left alone for this many slides, then twice as many, and so on. */
    private static final int NOT_FOUND_SLIDES = 4;

    /** A change time that is further ahead than this is in another zone than it says. */
    private static final long CLOCK_SKEW_MILLIS = 5_000;

    private static final int MAX_DOUBLINGS = 4;
    private static final long MAX_REST_MILLIS = Duration.ofHours(6).toMillis();

    private final ViewSpec spec;
    private final LookupPolicy policy;
    private final Entries entries;
    private final Estimator estimator;
    private @Nullable Evaluation current;
    private Consumer<String> changed = key -> {};
    /** The end of the latest window that has been begun, or that a waiting event belongs to before any has. */
    private long windowEnd;

    /** A view that keeps its entries in the first table, and their order for eviction in the second. */
    public LocalView(
            ViewSpec spec, LookupPolicy policy, StateMap<String, Entry> byKey, StateMap<Integer, String> slots) {
        this.spec = spec;
        this.policy = policy;
        entries = new Entries(byKey, slots, spec.maxKeys());
        estimator = new Estimator(spec.where());
    }

    /** From now on, the watcher hears of each key whose {@link #replica} is outdated. */
    public void watch(Consumer<String> watcher) {
        changed = watcher;
    }

    public Stream<String> keys() {
        return entries.keys();
    }

    /** The number of keys held. */
    public int size() {
        return entries.size();
    }

    /**
     * Starts to evaluate a window, which ends the evaluation before it. Beginning a window again does no harm.
     *
     * @param now the time by the clock that stamps look-ups
     */
    public Evaluation begin(long end, Iterable<KeyCount> counts, long now) {
        estimator.refit();
        Evaluation evaluation = new Evaluation(new Prospect.Moment(spec, estimator, end, now), policy);
        for (KeyCount count : counts) {
            if (spec.where().rulesOut(count.count()) || !evaluation.admit()) {
                continue;
            }
            Entry entry = load(count.key());
            if (entry == null) {
                entry = Entry.first(count, end, spec.windows());
            } else {
                boolean aged = doublings(entry, entry.seenAt) != doublings(entry, end);
                entry.see(count, end, spec);
                entries.update(count.key(), entry);
                if (aged && entry.fields != null) {
                    changed.accept(count.key());
                }
            }
            evaluation.add(count, entry);
        }
        windowEnd = end;
        current = evaluation;
        return evaluation;
    }

    /** The view goes on learning, so a key's confidence is worked out anew whenever its age has doubled. */
    private long doublings(Entry entry, long time) {
        return Long.highestOneBit(
                Math.abs(time - entry.fetchedAt) / spec.windows().slide());
    }

    /**
     * Takes in the reply to a look-up, also one that came too late for its evaluation.
     *
     * @param at when the reply came
     * @return whether the key's fields were set or dropped
     */
    public boolean accept(String key, Reply reply, long at) {
        Entry entry = current == null ? null : current.entry(key);
        if (entry == null) {
            entry = load(key);
        }
        if (entry == null) {
            entry = Entry.first(new KeyCount(key, 0, 0, at), windowEnd, spec.windows());
        }
        boolean settled = false;
        if (reply instanceof Reply.Found found) {
            refresh(entry, found, at);
            settled = true;
        } else if (reply instanceof Reply.Failed failed) {
            if (failed.fault() == Reply.Fault.REFUSED || failed.fault() == Reply.Fault.BATCH) {
                return false;
            }
            // A key that keeps failing must not take the budget of the others, but the first failure is forgiven.
            rest(entry, entry.setbacks == 0 ? 0 : 1, failed.fault() == Reply.Fault.KEY ? MAX_DOUBLINGS : 1, at);
        } else {
            settled = entry.notFound && entry.fields != null;
            entry.fields = entry.notFound ? null : entry.fields;
            entry.setbacks = entry.notFound ? entry.setbacks : 0;
            entry.notFound = true;
            rest(entry, NOT_FOUND_SLIDES, MAX_DOUBLINGS, at);
        }
        String evicted = entries.put(key, entry);
        if (evicted != null) {
            changed.accept(evicted);
        }
        // After a failure too, as the last evaluation's entry may have brought back a key that was evicted.
        if (!(reply instanceof Reply.Failed) || entry.fields != null) {
            changed.accept(key);
        }
        return settled;
    }

    /** Whether the key has fields. */
    public boolean has(String key) {
        Entry entry = load(key);
        return entry != null && entry.fields != null;
    }

    /** The key's fields, or null if it has none. */
    public @Nullable Replica replica(String key) {
        Entry entry = load(key);
        if (entry == null || entry.fields == null) {
            return null;
        }
        KeyCount count = new KeyCount(key, Math.max(1, entry.lastCount), 0, windowEnd);
        Prospect prospect =
                new Prospect(count, entry, new Prospect.Moment(spec, estimator, windowEnd, entry.fetchedAt));
        return new Replica(
                entry.fields,
                entry.fetchedAt,
                Decay.of(
                        prospect::riskAtAge,
                        prospect.regularity() > 0.5
                                ? OptionalDouble.of(prospect.expiry().first())
                                : OptionalDouble.empty()));
    }

    /** Where a key stands for an event that needs its fields. */
    public enum Standing {
        KNOWN,
        /** It is worth a look-up. */
        OPEN,
        /** The service did not know it a short while ago. */
        NOT_FOUND,
        /** Its look-ups have failed, and it rests. */
        FAILING
    }

    /** {@code end} is that of the event's window. */
    public Standing standing(String key, long end, long now) {
        windowEnd = current == null ? Math.max(windowEnd, end - spec.windows().slide()) : windowEnd;
        Entry entry = load(key);
        if (entry != null && entry.fields != null) {
            return Standing.KNOWN;
        }
        if (entry == null || !entry.rests(now, end)) {
            return Standing.OPEN;
        }
        return entry.notFound ? Standing.NOT_FOUND : Standing.FAILING;
    }

    /** The chance that a key which the service does not know is rightly left without fields. */
    public double confidenceInNotFound() {
        return 1 - estimator.riskOfNotFound();
    }

    private void refresh(Entry entry, Reply.Found found, long at) {
        Map<String, Value> fields = found.fields();
        OptionalLong changedAt = found.version().changedAt();
        // A time that stands still while the fields move does not tell when they changed.
        boolean belied =
                entry.fields != null && changedAt.equals(entry.version.changedAt()) && !fields.equals(entry.fields);
        OptionalDouble changedAgo = changedAt.isEmpty() || belied || changedAt.getAsLong() > at + CLOCK_SKEW_MILLIS
                ? OptionalDouble.empty()
                : OptionalDouble.of(spec.windows().slides(Math.max(0, at - changedAt.getAsLong())));
        if (entry.fields == null) {
            entry.history = estimator.observeFirst(entry.history, fields, changedAgo);
        } else if (at > entry.fetchedAt) {
            Gap gap = new Gap(spec.windows().slides(at - entry.fetchedAt), entry.eventsSinceFetch);
            entry.history = estimator.observe(entry.history, gap, entry.fields, fields, changedAgo);
        }
        entry.version = found.version();
        entry.fields = fields;
        entry.fetchedAt = at;
        entry.eventsSinceFetch = 0;
        entry.setbacks = 0;
        entry.notFound = false;
    }

    private void rest(Entry entry, long slides, int maxDoublings, long at) {
        long millis = (slides << Math.min(entry.setbacks, maxDoublings))
                * spec.windows().slide();
        entry.setbacks++;
        entry.restUntil = at + Math.min(millis, MAX_REST_MILLIS);
        entry.restUntilWindow = windowEnd + millis;
    }

    /** Reads an entry. One that was stored under another configuration loses fields, or its value if it lacks any. */
    private @Nullable Entry load(String key) {
        Entry entry = entries.get(key);
        if (entry != null && entry.fields != null && !spec.fields().isEmpty()) {
            if (!entry.fields.keySet().containsAll(spec.fields())) {
                entry.fields = null;
            } else if (entry.fields.size() > spec.fields().size()) {
                entry.fields = new LinkedHashMap<>(entry.fields);
                entry.fields.keySet().retainAll(spec.fields());
            }
        }
        return entry;
    }

    /** Writes what is not in the tables. */
    public void write(DataOutput out) throws IOException {
        entries.write(out);
        estimator.write(out);
    }

    /** Takes over what {@link #write} stored. The tables must be those of that time. */
    public void restore(DataInput in, int format) throws IOException {
        entries.restore(in);
        estimator.restore(in, format);
    }
}
