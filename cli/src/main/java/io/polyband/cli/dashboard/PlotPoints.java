package io.polyband.cli.dashboard;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.polyband.coordinator.Result;
import java.util.Arrays;

/** A query's recent results as points of a plot, at 24 bytes each. */
final class PlotPoints {
    private static final int FIELDS = 3;

    /** Time, value and error, oldest first. Epoch milliseconds are exact in a double. */
    private double[] points = new double[0];

    private int length;

    /** A result voids those with the same or a later time. Past the limit, the oldest quarter goes. */
    void add(Result result, int limit) {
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
    }

    /** Writes [ts, value, error] for each point, or [ts] alone where there is no value. */
    void write(ArrayNode json) {
        for (int at = 0; at < length; at += FIELDS) {
            ArrayNode point = json.addArray().add((long) points[at]);
            if (!Double.isNaN(points[at + 1])) {
                point.add(points[at + 1]).add(points[at + 2]);
            }
        }
    }
}
