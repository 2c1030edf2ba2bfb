package io.polyband.cli.replay;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.loop.Audit;
import io.polyband.record.Cost;

/**
 * What a replay counted and found.
 *
 * @param unusedTicks the ticks of items that no query reads
 */
public record Summary(long ticks, long unusedTicks, Traffic traffic, long recomputations, Audit.Report audit) {

    /** The records of a replay by kind, and the bytes of them all. */
    public record Traffic(long refreshes, long notices, long bandUpdates, long results, long bytes) {}

    public Cost cost() {
        return new Cost(
                traffic.refreshes() + traffic.notices() + traffic.bandUpdates(), traffic.results(), traffic.bytes());
    }

    /** Messages as a share of the ticks of items that some query reads. It is not finite if there are no such ticks. */
    public double shareOfTicks() {
        return (double) cost().messages() / (ticks - unusedTicks);
    }

    public ObjectNode toJson() {
        return JsonNodeFactory.instance
                .objectNode()
                .put("ticks", ticks)
                .put("unusedTicks", unusedTicks)
                .put("refreshes", traffic.refreshes())
                .put("notices", traffic.notices())
                .put("bandUpdates", traffic.bandUpdates())
                .put("messages", cost().messages())
                .put("recomputations", recomputations)
                .put("results", traffic.results())
                .put("bytes", traffic.bytes())
                .put("violations", audit.violations())
                .put("okShare", audit.okShare());
    }
}
