package io.polyband.job.view;

import io.polyband.input.Excerpt;
import io.polyband.view.field.StoredValues;
import io.polyband.view.join.EventTally;
import io.polyband.view.local.Answer;
import io.polyband.view.lookup.Requester;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the record says that closes an evaluation.
 *
 * @param events the window's events that went out; negative under {@code emit: windows}
 * @param keys how many the local view holds
 * @param reason empty when all is well
 */
public record Closing(
        long windowEnd,
        int rows,
        long events,
        long missing,
        int lookups,
        double estimatedAccuracy,
        int candidates,
        int notFound,
        int failed,
        int keys,
        String reason) {
    private static final int LONGEST_REASON = 1_000;

    /** {@code notes} tell of whatever else has gone wrong. */
    public static Closing of(Answer answer, int rows, Requester.Report report, int keys, List<String> notes) {
        String reason = Stream.concat(
                        Stream.ofNullable(report.problem() == null ? answer.doubt() : report.problem()), notes.stream())
                .map(part -> Excerpt.of(part, LONGEST_REASON))
                .collect(Collectors.joining("; "));
        return new Closing(
                answer.windowEnd(),
                rows,
                -1,
                answer.missing(),
                report.lookups(),
                answer.estimatedAccuracy(),
                answer.candidates(),
                answer.notFound(),
                report.failed(),
                keys,
                reason);
    }

    /** The same evaluation, judged by the events that went out. {@code hint} says why some may have had no fields. */
    Closing describing(EventTally out, String hint) {
        // Each candidate had an event. One that went out before an upgrade, say, cannot be vouched for.
        long least = Math.max(out.events(), candidates);
        double accuracy = least > 0 ? out.right() / (double) least : 1;
        String why = out.events() < least
                ? "not all of the window's events were counted as they went out"
                : reason.isEmpty() && out.missing() > 0 ? hint : reason;
        return new Closing(
                windowEnd,
                rows,
                out.events(),
                out.missing(),
                lookups,
                accuracy,
                candidates,
                notFound,
                failed,
                keys,
                why);
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(windowEnd);
        out.writeInt(rows);
        out.writeLong(events);
        out.writeLong(missing);
        out.writeInt(lookups);
        out.writeDouble(estimatedAccuracy);
        for (int count : new int[] {candidates, notFound, failed, keys}) {
            out.writeInt(count);
        }
        StoredValues.writeText(out, reason);
    }

    static Closing read(DataInput in) throws IOException {
        return new Closing(
                in.readLong(),
                in.readInt(),
                in.readLong(),
                in.readLong(),
                in.readInt(),
                in.readDouble(),
                in.readInt(),
                in.readInt(),
                in.readInt(),
                in.readInt(),
                StoredValues.readText(in));
    }
}
