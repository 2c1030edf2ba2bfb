package io.polyband.cli.study;

import io.polyband.band.BandSettings;
import io.polyband.band.Policy;
import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.filter.Tick;
import io.polyband.loop.Audit;
import io.polyband.loop.LocalLoop;
import io.polyband.solver.Policies;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One policy's audited run over a trace, with no delay, that can be looked into between any two timestamps. */
final class Trial {

    /** The counts of a run, under the names that {@code replay} gives them. */
    record Score(
            String policy,
            long ticks,
            long refreshes,
            long notices,
            long bandUpdates,
            long messages,
            long recomputations,
            long results,
            long violations,
            double okShare) {}

    private final String name;
    private final Policy policy;
    private final LocalLoop loop;
    private final Audit audit;
    private final Map<String, Statement> statements = new HashMap<>();
    private final Map<String, Band> bands = new HashMap<>();
    private final Map<String, Result> standing = new HashMap<>();
    private long ticks;
    private long refreshes;
    private long notices;
    private long bandUpdates;
    private long results;

    Trial(Config config, BandSettings settings) {
        Policies.check(settings, config.queries());
        name = nameOf(settings.policy());
        policy = Policies.createFailSafe(settings);
        audit = new Audit(config.queries());
        loop = new LocalLoop(config.queries(), config.ticks().staleAfter()::millisFor, policy, () -> 0, new Ears());
    }

    /** A policy's name as users write it. */
    static String nameOf(BandSettings.PolicyName policy) {
        return policy.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    void accept(Tick tick) {
        ticks++;
        loop.accept(tick);
        audit.accept(tick);
    }

    /** Closes the latest timestamp. Only later ticks may follow. */
    void settle() {
        loop.finish();
    }

    @Nullable
    Statement statement(String item) {
        return statements.get(item);
    }

    /** The last band sent to an item's source. */
    Band band(String item) {
        return bands.getOrDefault(item, Band.EXACT);
    }

    @Nullable
    Result result(String query) {
        return standing.get(query);
    }

    Score score() {
        Audit.Report report = audit.report();
        return new Score(
                name,
                ticks,
                refreshes,
                notices,
                bandUpdates,
                refreshes + notices + bandUpdates,
                policy.recomputations(),
                results,
                report.violations(),
                report.okShare());
    }

    private final class Ears implements LocalLoop.Listener {
        @Override
        public void onStatement(Statement statement) {
            statements.put(statement.item(), statement);
            refreshes += statement.isRefresh() ? 1 : 0;
            notices += statement.isRefresh() ? 0 : 1;
        }

        @Override
        public void onBand(long ts, String item, Band band) {
            bands.put(item, band);
            bandUpdates++;
        }

        @Override
        public void onResult(Result result) {
            standing.put(result.query(), result);
            audit.accept(result);
            results++;
        }

        @Override
        public void onSettled(long ts) {
            audit.check(ts);
        }
    }
}
