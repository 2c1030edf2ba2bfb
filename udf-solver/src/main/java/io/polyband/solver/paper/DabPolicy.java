package io.polyband.solver.paper;

import io.polyband.band.BandSettings;
import io.polyband.band.BandSettings.PolicyName;
import io.polyband.band.Policy;
import io.polyband.expression.Expression;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.input.BadInputException;
import io.polyband.query.Query;
import io.polyband.solver.geometric.Model;
import io.polyband.solver.geometric.Objective;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The paper's {@code optimal-refresh}, {@code dual-dab} and {@code aao}. Each query is solved on its own whenever one of
 * its items leaves its range, and each item gets the smallest band that any query asks for. Under
 * {@code optimal-refresh} the ranges are empty, and under {@code aao} one program for all queries replaces their bands
 * once a period.
 */
final class DabPolicy implements Policy {
    private static final System.Logger LOG = System.getLogger(DabPolicy.class.getName());

    /** A band that is off by less than this factor, on the side where results can bear it, is not worth a message. */
    private static final double CLOSE_ENOUGH = 1.02;

    /** New rates cause a recomputation if they promise to save this factor in refreshes. */
    private static final double WORTH_RECOMPUTING = 1.05;

    private static final int LONGEST_REVIEW_GAP = 100;

    private final BandSettings settings;
    private final Model model;
    private final ItemIndex roster = new ItemIndex(this::split);
    private final PolynomialBands polynomials;
    private final IntervalBands intervals;
    private @Nullable Long solvedTogetherAt;
    private long recomputations;
    private long failures;

    DabPolicy(BandSettings settings) {
        this.settings = settings;
        Objective objective = PaperPolicies.objective(settings);
        model = objective.model();
        polynomials = new PolynomialBands(objective, PaperPolicies.backend(settings));
        intervals = new IntervalBands(objective);
    }

    /** A percent bound depends on the whole query's value, so its halves cannot be recomputed apart. */
    private List<List<Part>> split(Query query, Expression expression, List<String> items) {
        List<Part> parts = Part.splitInProportion(expression, query.formula().length(), items, settings.signs());
        return parts.isEmpty() || query.bound().isPercent()
                ? List.of(parts)
                : parts.stream().map(List::of).toList();
    }

    @Override
    public void put(Query query) {
        roster.put(query);
    }

    @Override
    public boolean reads(String item) {
        return roster.reads(item);
    }

    @Override
    public double valueOf(String item) {
        return roster.valueOf(item);
    }

    @Override
    public void remove(String id) {
        roster.remove(id);
    }

    @Override
    public void observe(Statement statement) {
        roster.observe(statement);
    }

    @Override
    public void plan(long now, BiConsumer<String, Band> bands) {
        if (settings.policy() == PolicyName.AAO && isTimeToSolveTogether(now)) {
            solveTogether(now);
        }
        if (roster.isSettled()) {
            return;
        }
        roster.sendInterimBands(bands);
        for (Assignment assignment : roster.takeDue()) {
            if (assignment.outdated || ratesHaveChanged(assignment, now)) {
                solve(assignment, now);
            }
            long gap = Math.min(assignment.refreshes, (long) LONGEST_REVIEW_GAP * assignment.size());
            assignment.nextReview = assignment.refreshes + Math.max(gap, assignment.size());
        }
        for (TrackedItem source : roster.takeTouched()) {
            Band band = source.narrowest();
            if (band != null && isWorthSending(band, source)) {
                source.sent = band;
                bands.accept(source.name, band);
            }
        }
    }

    @Override
    public long recomputations() {
        return recomputations;
    }

    private void solve(Assignment assignment, long now) {
        updateRates(assignment, now);
        recomputations += Math.max(1, assignment.parts.size());
        try {
            if (assignment.parts.isEmpty()) {
                intervals.assign(assignment);
            } else {
                polynomials.assign(assignment);
            }
        } catch (ArithmeticException | IllegalArgumentException | BadInputException failure) {
            assignment.requireEveryChange();
            report("The items of query '" + assignment.query.id() + "' get band 0", failure);
        }
        roster.touch(assignment);
    }

    /** The first run waits for a polynomial with all its values, which is due at the moment when it has them. */
    private boolean isTimeToSolveTogether(long now) {
        return solvedTogetherAt == null
                ? roster.isAnyDue(DabPolicy::isReadyPolynomial)
                : now - solvedTogetherAt >= settings.aaoPeriod().toMillis();
    }

    private static boolean isReadyPolynomial(Assignment assignment) {
        return !assignment.parts.isEmpty() && assignment.hasAllValues();
    }

    private void solveTogether(long now) {
        List<Assignment> ready = roster.assignments().stream()
                .filter(DabPolicy::isReadyPolynomial)
                .toList();
        if (ready.isEmpty()) {
            solvedTogetherAt = null;
            return;
        }
        solvedTogetherAt = now;
        recomputations++;
        ready.forEach(assignment -> updateRates(assignment, now));
        try {
            polynomials.assignTogether(ready);
        } catch (ArithmeticException | IllegalArgumentException | BadInputException failure) {
            report("Each query is solved on its own for this period", failure);
            ready.forEach(assignment -> solve(assignment, now));
        }
        ready.forEach(roster::touch);
    }

    /** A failure tends to repeat at every refresh, so only the 1st, 2nd, 4th, 8th and so on are logged. */
    private void report(String consequence, RuntimeException failure) {
        if (Long.bitCount(++failures) == 1) {
            LOG.log(System.Logger.Level.WARNING, consequence + " (failure " + failures + "): " + failure.getMessage());
        }
    }

    private void updateRates(Assignment assignment, long now) {
        boolean learned = settings.rates() == BandSettings.Rates.LEARNED;
        Arrays.setAll(assignment.rates, slot -> learned ? assignment.sources[slot].rate(now) : 1);
    }

    /**
     * Whether the rates as they are now would divide the bound so differently that it pays to solve again. Without this
     * a linear query would keep for ever the bands that it got before any item had moved.
     */
    private boolean ratesHaveChanged(Assignment assignment, long now) {
        boolean solvedEachPeriod = settings.policy() == PolicyName.AAO && !assignment.parts.isEmpty();
        if (settings.rates() == BandSettings.Rates.EQUAL || solvedEachPeriod) {
            return false;
        }
        double present = 0;
        double best = 0;
        double bound = 0;
        double load = 0;
        for (int slot = 0; slot < assignment.size(); slot++) {
            Band band = assignment.band(slot);
            if (band != null && band.width() > 0) {
                // At the optimum, each item's share of the bound is its share of the refreshes.
                double share = model.exits(band.width() / assignment.rates[slot]);
                double refreshes = model.exits(band.width() / assignment.sources[slot].rate(now));
                double widening = model.bestSpan(refreshes, share);
                present += refreshes;
                best += refreshes * model.exits(widening);
                bound += share;
                load += share * widening;
            }
        }
        return present > WORTH_RECOMPUTING * best * model.exits(bound / load);
    }

    /** Any tighter band goes out. A looser one, or a new range, goes out only if it makes a difference. */
    private static boolean isWorthSending(Band band, TrackedItem source) {
        Band sent = source.sent;
        if (sent == null || band.at(source.value()) < sent.at(source.value()) || band.width() < sent.width()) {
            return true;
        }
        double narrowestInSentRange = Math.min(
                band.at(Math.max(sent.low(), -Double.MAX_VALUE)), band.at(Math.min(sent.high(), Double.MAX_VALUE)));
        return band.at(source.value()) > CLOSE_ENOUGH * sent.at(source.value())
                || sent.width() > CLOSE_ENOUGH * narrowestInSentRange;
    }
}
