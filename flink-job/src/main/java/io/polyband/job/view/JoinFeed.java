package io.polyband.job.view;

import io.polyband.lane.Lanes;
import io.polyband.view.join.Word;
import io.polyband.view.local.LocalView;
import io.polyband.view.local.Replica;
import io.polyband.view.lookup.Reply;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The evaluation's side of joining events: it keeps the joins' copies up to date, and sees that each miss gets a {@link Word}. */
final class JoinFeed {
    /** Of live misses. Those of a backlog are bounded by holding it back. */
    private static final int MOST_MISSES = 200_000;

    private static final String NOT_FOUND = "the service does not know the key";

    private final LocalView view;
    private final Consumer<Word> out;
    private final Consumer<ViewInput.Wanted> lookUp;

    /** The keys that are being looked up for events, or will be once the view is ready. */
    private final Map<String, ViewInput.Wanted> misses = new LinkedHashMap<>();

    /** For each lane, the last turn that has been heard of. */
    private final long[] turns = new long[Lanes.FIRST.count()];

    private boolean ready;

    JoinFeed(LocalView view, Consumer<Word> out, Consumer<ViewInput.Wanted> lookUp) {
        this.view = view;
        this.out = out;
        this.lookUp = lookUp;
        view.watch(this::changed);
    }

    /** Replaces all that the joins have. */
    void copyAll() {
        Lanes.FIRST.all().forEach(lane -> out.accept(new Word.Reset(lane)));
        view.keys().forEach(this::changed);
    }

    /** The view has what it starts with. */
    void start(long now) {
        ready = true;
        Lanes.FIRST.all().forEach(lane -> out.accept(new Word.Ready(lane)));
        List<ViewInput.Wanted> deferred = List.copyOf(misses.values());
        misses.clear();
        deferred.forEach(wanted -> want(wanted, now));
    }

    void want(ViewInput.Wanted wanted, long now) {
        String key = wanted.key();
        int lane = Lanes.FIRST.of(key);
        turns[lane] = Math.max(turns[lane], wanted.turn());
        ViewInput.Wanted open = misses.get(key);
        if (open != null) {
            if (ready && open.backlog() && !wanted.backlog()) {
                // A live event's wait would end before its key's turn came, and take the earlier events with it.
                ViewInput.Wanted urgent = new ViewInput.Wanted(key, open.windowEnd(), wanted.turn(), false);
                misses.put(key, urgent);
                lookUp.accept(urgent);
            }
            return;
        }
        LocalView.Standing standing = ready ? view.standing(key, wanted.windowEnd(), now) : LocalView.Standing.OPEN;
        if (standing == LocalView.Standing.NOT_FOUND) {
            absent(key, NOT_FOUND, view.confidenceInNotFound(), false);
        } else if (standing == LocalView.Standing.FAILING) {
            absent(key, "the key's last look-ups have failed, so it rests", 0, false);
        } else if (standing == LocalView.Standing.OPEN && ready && !wanted.backlog() && misses.size() >= MOST_MISSES) {
            absent(key, "too many keys were waiting", 0, false);
        } else if (standing == LocalView.Standing.OPEN) {
            misses.put(key, wanted);
            if (ready) {
                lookUp.accept(wanted);
            }
        }
    }

    boolean isMissed(String key) {
        return misses.containsKey(key);
    }

    boolean hasMisses() {
        return !misses.isEmpty();
    }

    /** The view has taken in a reply. */
    void replied(String key, Reply reply) {
        boolean missed = ready && misses.remove(key) != null;
        if (reply instanceof Reply.NotFound && !view.has(key)) {
            absent(key, NOT_FOUND, view.confidenceInNotFound(), false);
        } else if (reply instanceof Reply.Failed failed && missed) {
            absent(key, failed.reason(), 0, false);
        }
    }

    void gaveUp(String key, String reason, boolean underWay) {
        if (misses.remove(key) != null) {
            absent(key, reason, 0, underWay);
        }
    }

    private void absent(String key, String reason, double confidence, boolean underWay) {
        out.accept(new Word.Absent(key, turns[Lanes.FIRST.of(key)], reason, confidence, underWay));
    }

    private void changed(String key) {
        Replica replica = view.replica(key);
        out.accept(replica == null ? new Word.Evicted(key, turns[Lanes.FIRST.of(key)]) : new Word.Known(key, replica));
        if (replica != null && ready) {
            misses.remove(key);
        }
    }

    /** The open misses, for a checkpoint. */
    List<ViewInput.Wanted> misses() {
        return List.copyOf(misses.values());
    }
}
