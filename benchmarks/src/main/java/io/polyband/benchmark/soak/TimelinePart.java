package io.polyband.benchmark.soak;

import io.polyband.delivery.Standing;
import io.polyband.job.wire.Release;
import io.polyband.job.wire.StateFormat;
import io.polyband.timeline.LaneReport;
import io.polyband.timeline.Step;
import io.polyband.timeline.Timeline;
import io.polyband.timeline.Totals;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The {@link Timeline}, and its pulse. */
final class TimelinePart extends Part {
    final Timeline timeline;
    private final Consumer<Release> out;
    private Totals totals = Totals.ZERO;
    private long pulses;
    private long pulsedAt;

    TimelinePart(Stage stage, Set<String> fileIds, Checkpoint from, Consumer<Release> out) {
        super(stage);
        this.out = out;
        timeline = from.timeline == null
                ? new Timeline(FilterPart.LANES, fileIds)
                : Timeline.restore(Checkpoint.read(StateFormat.TIMELINE, from.timeline), fileIds);
    }

    void accept(LaneReport report) {
        totals = totals.plus(report.counts());
        List<Step> steps = timeline.accept(report);
        if (!steps.isEmpty()) {
            out.accept(new Release.Steps(timeline.run(), steps));
        }
    }

    @Override
    void work() {
        if (stage.kafka().now - pulsedAt >= 100) {
            pulsedAt = stage.kafka().now;
            out.accept(new Release.Pulse(
                    new Standing(timeline.run(), ++pulses, timeline.time(), timeline.isResting(), totals)));
        }
    }
}
