package io.polyband.cli.dashboard;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.coordinator.Result;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A query's recent results as points of a plot, at 24 bytes each. */
final class PlotPoints {
    private static final int FIELDS = 3;

    /** Time, value and error, oldest first. Epoch milliseconds are exact in a double. */
    private double[] points = new double[0];

    private int length;

    /** When the query was replaced, and by which revision. */
    private @Nullable NavigableMap<Long, String> breaks;

    /** A result voids those with the same or a later time. Past the limit, the oldest quarter goes. */
    void add(Result result, boolean replaced, int limit) {
        while (length > 0 && points[length - FIELDS] >= (double) result.ts()) {
            length -= FIELDS;
        }
        if (length >= limit * FIELDS) {
            int kept = limit * 3 / 4 * FIELDS;
            points = Arrays.copyOfRange(points, length - kept, length - kept + limit * FIELDS);
            length = kept;
        } else if (length == points.length) {
            points = Arrays.copyOf(points, Math.min(2 * length + FIELDS, limit * FIELDS));
        }
        points[length++] = (double) result.ts();
        points[length++] = result.value();
        points[length++] = result.error();
        if (replaced) {
            breaks = breaks == null ? new TreeMap<>() : breaks;
            breaks.tailMap(result.ts(), true).clear();
            breaks.put(result.ts(), result.revision() == null ? "replaced" : "revision " + result.revision());
        }
        if (breaks != null) {
            breaks.headMap((long) points[0], true).clear();
        }
    }

    /** Writes [ts, value, error] for each point, or [ts] alone where there is no value; and the breaks. */
    void write(ObjectNode detail) {
        ArrayNode marks = detail.putArray("breaks");
        if (breaks != null) {
            breaks.forEach((ts, label) -> marks.addObject().put("ts", ts).put("label", label));
        }
        ArrayNode json = detail.putArray("history");
        for (int at = 0; at < length; at += FIELDS) {
            ArrayNode point = json.addArray().add((long) points[at]);
            if (!Double.isNaN(points[at + 1])) {
                point.add(points[at + 1]).add(points[at + 2]);
            }
        }
    }
}
