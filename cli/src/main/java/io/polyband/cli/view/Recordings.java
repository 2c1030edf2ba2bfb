package io.polyband.cli.view;

import io.polyband.filter.Tick;
import io.polyband.trace.EventReader;
import io.polyband.trace.TickReader;
import io.polyband.trace.TraceOptions;
import io.polyband.view.replay.Recording;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;

/** Reads the files that a view is replayed on. */
public final class Recordings {
    private Recordings() {}

    /** Reads events ({@code ts,key}) and background values ({@code ts,item,value}), telling {@code err} how. */
    public static Recording read(TraceOptions options, List<Path> events, List<Path> background, PrintWriter err) {
        Recording recording = new Recording();
        try (EventReader reader = options.openEvents(events, err)) {
            for (EventReader.Event event = reader.next(); event != null; event = reader.next()) {
                recording.addEvent(event.ts(), event.key());
            }
        }
        try (TickReader reader = options.openSorted(background, err)) {
            for (Tick tick = reader.next(); tick != null; tick = reader.next()) {
                recording.addValue(tick.ts(), tick.item(), tick.value());
            }
        }
        return recording;
    }
}
