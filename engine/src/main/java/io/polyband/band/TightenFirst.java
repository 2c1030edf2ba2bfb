package io.polyband.band;

import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds a shard's wider bands back until its sources have stated the tighter ones that make room for them. Bands travel
 * by many ways, so without this a query could be above its bound in between. Times are the wall clock's. Not thread-safe.
 */
public final class TightenFirst {
    /** A source that does not answer within this time holds up the others no longer. */
    public static final long LONGEST_WAIT_MS = 2_000;

    private final Consumer<Proposal> out;
    private final Map<String, Double> passedWidths = new HashMap<>();
    private final Map<String, Band> unstated = new HashMap<>();
    private Map<String, Proposal> held = new LinkedHashMap<>();
    private long heldSince;

    public TightenFirst(Consumer<Proposal> out) {
        this.out = out;
    }

    /** Takes a proposal, and its item's newest statement. Call {@link #release} after the last of a plan. */
    public void accept(Proposal proposal, @Nullable Statement stated, long now) {
        Band band = proposal.band();
        boolean tightens = band != null && stated != null && !keeps(stated, band);
        unstated.compute(proposal.item(), (item, old) -> tightens ? band : null);
        // Before its first proposal, an item may have the band that a restore gave it.
        double inForce = stated == null ? Double.POSITIVE_INFINITY : stated.band();
        if (band != null && !tightens && band.width() > passedWidths.getOrDefault(proposal.item(), inForce)) {
            heldSince = held.isEmpty() ? now : heldSince;
            held.put(proposal.item(), proposal);
        } else {
            held.remove(proposal.item());
            pass(proposal);
        }
    }

    public void hear(Statement statement) {
        if (!unstated.isEmpty()) {
            unstated.computeIfPresent(statement.item(), (item, band) -> keeps(statement, band) ? null : band);
        }
    }

    /** Passes on what need wait no longer. */
    public void release(long now) {
        if (!held.isEmpty() && (unstated.isEmpty() || Math.abs(now - heldSince) >= LONGEST_WAIT_MS)) {
            held.values().forEach(this::pass);
            held = new LinkedHashMap<>();
            unstated.clear();
        }
    }

    private static boolean keeps(Statement statement, Band band) {
        return statement.band() <= band.at(statement.value());
    }

    private void pass(Proposal proposal) {
        Band band = proposal.band();
        passedWidths.compute(proposal.item(), (item, old) -> band == null ? null : band.width());
        out.accept(proposal);
    }
}
