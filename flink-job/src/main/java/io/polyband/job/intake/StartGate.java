package io.polyband.job.intake;

import io.polyband.job.wire.Intake;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;

/**
 * Holds the tick readers back until the queries topic has been read, since the filter can do nothing with ticks until
 * then but keep them. Flink's watermark alignment does that without holding up checkpoints: the tick readers stand at
 * {@link #OPEN} from the start, and are paused for as long as the queries' reader is behind them. These watermarks mean
 * nothing else, as the clock travels with the ticks.
 */
public final class StartGate {
    static final Watermark CLOSED = new Watermark(0);
    static final Watermark OPEN = new Watermark(1_000);

    private StartGate() {}

    /** The strategy for the source of ticks and for that of queries. */
    public static WatermarkStrategy<Intake> strategy() {
        return WatermarkStrategy.<Intake>noWatermarks()
                .withWatermarkAlignment("start", Duration.ofMillis(1), Duration.ofMillis(100));
    }
}
