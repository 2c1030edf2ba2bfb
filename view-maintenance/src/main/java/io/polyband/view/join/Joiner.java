package io.polyband.view.join;

import static java.util.Objects.requireNonNull;

import io.polyband.lane.Lanes;
import io.polyband.view.local.Replica;
import io.polyband.view.window.HeapCache;
import io.polyband.view.window.SlidingWindows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides when each event goes out, and with which fields. It neither reads a clock nor keeps the fields. Not thread-safe.
 *
 * <p>A live event waits until its time is up. One from a backlog waits for {@link Word} of its key, which comes as soon as the
 * service has gone without an answer for that long. Until the view is ready, every miss waits.
 *
 * @param <V> a key's fields, in whatever form the host joins them
 */
public final class Joiner<V> {
    private static final long LAST_RESORT_MILLIS = Duration.ofHours(1).toMillis();
    private static final long MEMO_BYTES = 16 << 20;
    private static final int BYTES_A_MEMO = 200;

    /** The turn of the events from before a restart. */
    private static final long RESTORED = 0;

    private final Host<V> host;
    private final long waitMillis;
    private final WaitingRoom room;
    private final HeapCache<String, Memo<V>> memos;

    /** For each lane, the last turn of which a memo has been forgotten. Such a turn's events may hear no word. */
    private final long[] forgotten = new long[Lanes.FIRST.count()];

    /** Whether the host's fields are known to be the view's. Any {@link Word.Reset} comes before all other word. */
    private boolean trusted;

    private boolean ready;

    /** Keeps the fields, and sends the events. */
    public interface Host<V> {
        @Nullable
        V fields(String key);

        /** About how many bytes these take. */
        long size(V fields);

        void store(String key, Replica replica);

        void remove(String key);

        void clear(int lane);

        void send(KeyedEvent event, V fields);

        /** {@code confidence} is the chance that the key really has no fields. */
        void sendBare(KeyedEvent event, String reason, double confidence);
    }

    /** A word that events still on their way may need: that of an absent key, or the fields of an evicted one. */
    private record Memo<V>(
            long turn,
            Word.@Nullable Absent absent,
            @Nullable V fields) {}

    /** With a wait of 0, events wait only for the view to be ready. */
    public Joiner(Host<V> host, SlidingWindows windows, long waitMillis) {
        this.host = host;
        this.waitMillis = waitMillis;
        room = new WaitingRoom(windows);
        Arrays.fill(forgotten, -1);
        memos = new HeapCache<>(MEMO_BYTES, (key, memo) -> {
            int lane = Lanes.FIRST.of(key);
            forgotten[lane] = Math.max(forgotten[lane], memo.turn());
        });
    }

    /** Takes an event, with the turn in which its lane has asked for its key. */
    public void take(KeyedEvent event, long turn, long now) {
        V fields = ready || (trusted && room.of(event.key()).isEmpty()) ? host.fields(event.key()) : null;
        if (fields != null) {
            host.send(event, fields);
            return;
        }
        Memo<V> memo = memos.get(event.key());
        memo = memo != null && turn <= memo.turn() ? memo : null;
        Word.Absent absent = memo == null ? null : memo.absent();
        boolean mayGo = ready && room.of(event.key()).isEmpty();
        if (mayGo && memo != null && memo.fields() != null) {
            host.send(event, memo.fields());
        } else if (mayGo && absent != null && !absent.underWay()) {
            host.sendBare(event, absent.reason(), absent.confidence());
        } else if (ready && waitMillis == 0) {
            host.sendBare(event, "the key has not been looked up yet", 0);
        } else {
            boolean wordToCome = memo == null && turn > forgotten[Lanes.FIRST.of(event.key())];
            boolean patient = waitMillis == 0 || (event.backlog() && wordToCome);
            WaitingRoom.Guest guest =
                    room.add(event, turn, now, now + (patient ? LAST_RESORT_MILLIS : waitMillis), patient);
            guest.reason = absent == null ? null : absent.reason();
            room.releaseExcess(oldest -> host.sendBare(oldest.event, "too many events were waiting", 0));
        }
    }

    /** Takes an event that was waiting before a restart. Its wait begins anew once the view is ready. */
    public void restore(KeyedEvent event, long now) {
        room.add(event, RESTORED, now, now + LAST_RESORT_MILLIS, true);
    }

    public void hear(Word word, long now) {
        trusted |= !(word instanceof Word.Reset);
        if (word instanceof Word.Known known) {
            host.store(known.key(), known.replica());
            memos.remove(known.key());
            room.release(
                    known.key(),
                    guest -> true,
                    guest -> host.send(guest.event, requireNonNull(host.fields(known.key()))));
        } else if (word instanceof Word.Evicted evicted) {
            V fields = host.fields(evicted.key());
            host.remove(evicted.key());
            if (fields != null && waitMillis > 0) {
                memos.put(evicted.key(), new Memo<>(evicted.turn(), null, fields), BYTES_A_MEMO + host.size(fields));
            }
        } else if (word instanceof Word.Absent absent) {
            hearAbsent(absent);
        } else if (word instanceof Word.Reset) {
            host.clear(word.lane());
        } else if (!ready) {
            ready = true;
            List<WaitingRoom.Guest> parked = new ArrayList<>();
            room.releaseAll(parked::add);
            parked.forEach(guest -> take(guest.event, guest.turn, guest.isPatient() ? now : guest.arrivedAt));
        }
    }

    private void hearAbsent(Word.Absent absent) {
        String key = absent.key();
        if (host.fields(key) != null) {
            host.remove(key);
        }
        memos.put(
                key,
                new Memo<>(absent.turn(), absent, null),
                BYTES_A_MEMO + key.length() + absent.reason().length());
        if (!absent.underWay()) {
            room.release(
                    key,
                    guest -> ready && guest.turn <= absent.turn(),
                    guest -> host.sendBare(guest.event, absent.reason(), absent.confidence()));
            return;
        }
        for (WaitingRoom.Guest guest : room.of(key)) {
            if (guest.turn <= absent.turn()) {
                guest.reason = absent.reason();
                room.time(guest, guest.arrivedAt + waitMillis, false);
            }
        }
    }

    /** Sends the events whose time is up. */
    public void advance(long now) {
        String reason = ready ? "the service did not answer within the wait" : "the view was still being filled";
        room.releaseOverdue(
                now, guest -> host.sendBare(guest.event, Objects.requireNonNullElse(guest.reason, reason), 0));
    }

    /** Sends all events that wait, as no more word will come. */
    public void drain() {
        room.releaseAll(guest -> host.sendBare(guest.event, "the job has ended", 0));
    }

    /** The events that wait, in order. One counts as backlog only while it is sure to hear word of its key. */
    public List<KeyedEvent> waiting() {
        return room.all().stream()
                .map(guest -> new KeyedEvent(
                        guest.event.key(),
                        guest.event.ts(),
                        guest.event.json(),
                        guest.event.backlog() && guest.isPatient()))
                .toList();
    }

    public int waitingEvents() {
        return room.all().size();
    }

    /** Whether no more of a backlog should be read for now, by one of so many joiners. */
    public boolean isCrowded(int joiners) {
        return room.isCrowded(joiners);
    }

    /** The first end after this one of a window that has a waiting event. */
    public long firstWaitingWindowAfter(long end) {
        return room.firstWindowAfter(end);
    }
}
