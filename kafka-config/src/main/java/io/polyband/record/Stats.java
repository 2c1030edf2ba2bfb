package io.polyband.record;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.clock.TickClock;
import io.polyband.coordinator.Result;
import io.polyband.delivery.Totals;
import io.polyband.feed.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A record of the stats topic: what the job has done so far.
 *
 * @param totals counted since the job first started, through restarts
 * @param bandUpdates counted, like {@code recomputations}, since the last restart
 * @param cost since the last restart too. Its bytes are those of the results and bands, which are what the job writes.
 * @param time every result up to this event time can be read, or {@link TickClock#NONE}
 * @param resting whether all input is idle, and the results of every tick read can be read
 * @param run as in results
 * @param sentAt the job's wall clock
 * @param quietMs for how long of that clock this run has read no tick
 * @param webhook null if the job has none
 */
public record Stats(
        Totals totals,
        long bandUpdates,
        long recomputations,
        Cost cost,
        long time,
        boolean resting,
        long run,
        long sentAt,
        long quietMs,
        @Nullable WebhookCounts webhook) {

    /** Those of a job that has done nothing. */
    public static final Stats NONE =
            new Stats(Totals.ZERO, 0, 0, Cost.ZERO, TickClock.NONE, false, Result.NO_RUN, 0, 0, null);

    /** Whether a reader who has seen {@code other} ignores this: it comes from a replaced run. */
    public boolean isOutrunBy(Stats other) {
        return run != Result.NO_RUN && run < other.run;
    }

    public byte[] toJson() {
        return Json.object(json -> {
            json.writeNumberField("ticks", totals.ticks());
            json.writeNumberField("lateTicks", totals.lateTicks());
            json.writeNumberField("droppedTicks", totals.droppedTicks());
            json.writeNumberField("unusedTicks", totals.unusedTicks());
            json.writeNumberField("refreshes", totals.refreshes());
            json.writeNumberField("notices", totals.notices());
            json.writeNumberField("bandUpdates", bandUpdates);
            json.writeNumberField("recomputations", recomputations);
            json.writeNumberField("messages", cost.messages());
            json.writeNumberField("results", cost.results());
            json.writeNumberField("bytes", cost.bytes());
            if (time != TickClock.NONE) {
                json.writeNumberField("ts", time);
            }
            json.writeBooleanField("resting", resting);
            if (run != Result.NO_RUN) {
                json.writeNumberField("run", run);
            }
            json.writeNumberField("quietMs", quietMs);
            if (webhook != null) {
                json.writeObjectFieldStart("webhook");
                json.writeNumberField("delivered", webhook.delivered());
                json.writeNumberField("failures", webhook.failures());
                json.writeNumberField("rejected", webhook.rejected());
                json.writeNumberField("waiting", webhook.waiting());
                json.writeEndObject();
            }
            json.writeNumberField("sentAt", sentAt);
        });
    }

    public static Optional<Stats> read(byte @Nullable [] record) {
        JsonNode json = Json.tree(record);
        Totals totals = new Totals(
                json.path("ticks").asLong(),
                json.path("lateTicks").asLong(),
                json.path("droppedTicks").asLong(),
                json.path("refreshes").asLong(),
                json.path("notices").asLong(),
                json.path("unusedTicks").asLong());
        return !json.has("ticks")
                ? Optional.empty()
                : Optional.of(new Stats(
                        totals,
                        json.path("bandUpdates").asLong(),
                        json.path("recomputations").asLong(),
                        new Cost(
                                json.path("messages").asLong(),
                                json.path("results").asLong(),
                                json.path("bytes").asLong()),
                        json.path("ts").asLong(TickClock.NONE),
                        json.path("resting").asBoolean(),
                        json.path("run").asLong(),
                        json.path("sentAt").asLong(),
                        json.path("quietMs").asLong(),
                        json.has("webhook")
                                ? new WebhookCounts(
                                        json.at("/webhook/delivered").asLong(),
                                        json.at("/webhook/failures").asLong(),
                                        json.at("/webhook/rejected").asLong(),
                                        json.at("/webhook/waiting").asLong())
                                : null));
    }
}
