package io.polyband.cli.replay;

import io.polyband.filter.Filter;
import io.polyband.filter.SourceFilter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ObjLongConsumer;

/**
 * When running sources would send heartbeats. As in a {@link SourceFilter} whose time moves steadily, an item speaks
 * whenever it has been silent for one period, from its first statement on.
 */
final class Heartbeats {
    private final long period;
    private final ObjLongConsumer<String> out;

    /** When each item last spoke, the longest silent first. */
    private final Map<String, Long> spoke = new LinkedHashMap<>();

    /** With a period of {@link Filter#NEVER} there are none. */
    Heartbeats(long period, ObjLongConsumer<String> out) {
        this.period = period;
        this.out = out;
    }

    /** Sends the heartbeats from before a statement, and starts its item's silence anew. */
    void hear(String item, long ts) {
        if (period != Filter.NEVER) {
            pass(ts - 1);
            note(item, ts);
        }
    }

    /** Sends the heartbeats that are due up to a time, in order. */
    void pass(long ts) {
        while (!spoke.isEmpty()) {
            Map.Entry<String, Long> longestSilent = spoke.entrySet().iterator().next();
            String item = longestSilent.getKey();
            long due = longestSilent.getValue() + period;
            if (due > ts) {
                return;
            }
            out.accept(item, due);
            note(item, due);
        }
    }

    private void note(String item, long ts) {
        spoke.remove(item);
        spoke.put(item, ts);
    }
}
