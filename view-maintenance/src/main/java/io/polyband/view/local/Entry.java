package io.polyband.view.local;

import io.polyband.view.estimate.History;
import io.polyband.view.field.StoredValues;
import io.polyband.view.field.Value;
import io.polyband.view.lookup.Reply;
import io.polyband.view.window.KeyCount;
import io.polyband.view.window.SlidingWindows;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that the local view keeps for one key. Only the view reads or changes it; others store it. */
public final class Entry {
    /** A key's rate of events is averaged over about this many windows' lengths. */
    private static final double ACTIVITY_SPAN = 8;

    /** Events need the rate itself, and not only whether the key is there, and a rare key's takes long to show. */
    private static final double EVENTS_ACTIVITY_SPAN = 32;

    /** A new key is taken to have been quiet before, which spreads its events over this many windows' lengths. */
    private static final double NEWCOMER_SPAN = 3;

    /** A service shows an event's effect with a delay, so this share of an event counts one slide later. */
    private static final double LAGGING_SHARE = 0.5;

    @Nullable
    Map<String, Value> fields;

    long fetchedAt;
    Reply.Version version = Reply.Version.UNKNOWN;
    History history = History.NONE;
    double eventsSinceFetch;
    private double lagging;

    /** The end of the last window in which the key was a candidate. */
    long seenAt;

    /** Its count in that window. */
    long lastCount;

    /** Fading sums of the key's events and of the slides in which they came. */
    private double events;

    private double slides;

    /** Look-ups in a row that brought no value. */
    int setbacks;

    /** Whether the service said that there is no such key, and has given no value since. */
    boolean notFound;

    /** After a setback the key rests until the wall clock reaches the first or the windows reach the second. */
    long restUntil;

    long restUntilWindow;

    Entry() {}

    /** The entry of a key of which nothing is known but this window. */
    static Entry first(KeyCount count, long end, SlidingWindows windows) {
        Entry entry = new Entry();
        entry.seenAt = end;
        entry.lastCount = count.count();
        entry.events = count.count();
        entry.lagging = LAGGING_SHARE * count.fresh();
        entry.slides = NEWCOMER_SPAN * windows.slides(windows.size());
        return entry;
    }

    /** Notes that the key is a candidate in this window. */
    void see(KeyCount count, long end, ViewSpec spec) {
        SlidingWindows windows = spec.windows();
        if (end <= seenAt) {
            return;
        }
        double span = (spec.use() == ViewSpec.Use.WINDOWS ? ACTIVITY_SPAN : EVENTS_ACTIVITY_SPAN)
                * Math.max(1, windows.slides(windows.size()));
        double kept = Math.exp(-windows.slides(end - seenAt) / span);
        events = kept * events + count.fresh();
        slides = kept * slides + (1 - kept) * span;
        seenAt = end;
        lastCount = count.count();
        // On a backlog the events came before the look-up, and so cannot have outdated it.
        double afterFetch = Math.max(0, Math.min(1, windows.slides(end - fetchedAt)));
        eventsSinceFetch += afterFetch * (lagging + (1 - LAGGING_SHARE) * count.fresh());
        lagging = LAGGING_SHARE * count.fresh();
    }

    /** The key's expected events in a slide. */
    double activity() {
        return events / slides;
    }

    /** Whether the key has had more than one event lately. */
    boolean recurs() {
        return events > 1;
    }

    /** The reply that gave the fields, if there are any. */
    Reply.@Nullable Found found() {
        return fields == null ? null : new Reply.Found(fields, version);
    }

    boolean rests(long now, long windowEnd) {
        return setbacks > 0 && now < restUntil && windowEnd < restUntilWindow;
    }

    public void write(DataOutput out) throws IOException {
        out.writeBoolean(fields != null);
        if (fields != null) {
            StoredValues.writeFields(out, fields);
        }
        out.writeLong(fetchedAt);
        history.write(out);
        out.writeDouble(eventsSinceFetch);
        out.writeDouble(lagging);
        out.writeLong(seenAt);
        out.writeLong(lastCount);
        out.writeDouble(events);
        out.writeDouble(slides);
        out.writeInt(setbacks);
        out.writeBoolean(notFound);
        out.writeLong(restUntil);
        out.writeLong(restUntilWindow);
        version.write(out);
    }

    /** Format 1 had neither schedules nor versions. */
    public static Entry read(DataInput in, int format) throws IOException {
        Entry entry = new Entry();
        entry.fields = in.readBoolean() ? StoredValues.readFields(in) : null;
        entry.fetchedAt = in.readLong();
        entry.history = History.read(in, format);
        entry.eventsSinceFetch = in.readDouble();
        entry.lagging = in.readDouble();
        entry.seenAt = in.readLong();
        entry.lastCount = in.readLong();
        entry.events = in.readDouble();
        entry.slides = in.readDouble();
        entry.setbacks = in.readInt();
        entry.notFound = in.readBoolean();
        entry.restUntil = in.readLong();
        entry.restUntilWindow = in.readLong();
        entry.version = format == 1 ? Reply.Version.UNKNOWN : Reply.Version.read(in);
        return entry;
    }
}
