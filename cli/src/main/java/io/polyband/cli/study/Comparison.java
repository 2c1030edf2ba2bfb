package io.polyband.cli.study;

import io.polyband.band.BandSettings.PolicyName;
import io.polyband.cli.replay.Contender;
import io.polyband.cli.replay.Trial;
import io.polyband.config.Config;
import io.polyband.filter.Tick;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import io.polyband.trace.SpooledTicks;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Policies and then baselines on one trace, at one choice of bounds. Each group runs side by side in one pass. */
final class Comparison {
    private final Config config;
    private final @Nullable String bound;
    private final SpooledTicks ticks;
    private final Samples samples;
    private final Set<String> items = new HashSet<>();
    private final List<Score> scores = new ArrayList<>();

    /** With a {@code bound}, every query takes that one. A percent bound keeps its floor if it stays one. */
    Comparison(Config given, @Nullable Bound bound, List<Query> plotted, SpooledTicks ticks) {
        this.bound = bound == null ? null : bound.text();
        this.ticks = ticks;
        config = given.withQueries(within(bound, given.queries()));
        samples = new Samples(within(bound, plotted));
    }

    private static List<Query> within(@Nullable Bound bound, List<Query> queries) {
        return bound == null
                ? queries
                : queries.stream()
                        .map(query -> query.withBound(
                                bound.isPercent() && query.bound().isPercent()
                                        ? new Bound(
                                                bound.percent(), query.bound().floor())
                                        : bound))
                        .toList();
    }

    void runPolicies(List<PolicyName> policies, long delay) {
        List<Trial> trials = policies.stream()
                .map(policy ->
                        new Trial(config.withBands(config.bands().withPolicy(policy)), Trial.Setup.withDelay(delay)))
                .toList();
        replay(trials);
        trials.forEach(trial -> items.addAll(trial.statedItems()));
        for (int index = 0; index < trials.size(); index++) {
            scores.add(new Score(Score.nameOf(policies.get(index)), null, bound, trials.get(index)));
        }
    }

    /** The coarsest of some settings that sends no fewer messages than the most frugal of the policies that have run. */
    Thinning matching(List<Thinning> finestFirst) {
        long fewest = scores.stream()
                .mapToLong(score -> score.summary().cost().messages())
                .min()
                .orElseThrow();

        return Thinning.matching(fewest, finestFirst, config, items, ticks);
    }

    void runBaselines(List<Thinning> thinnings) {
        if (thinnings.isEmpty()) {
            return;
        }
        List<Baseline> baselines = thinnings.stream()
                .map(thinning -> new Baseline(config, items, thinning))
                .toList();
        replay(baselines);
        for (int index = 0; index < baselines.size(); index++) {
            Thinning thinning = thinnings.get(index);
            scores.add(new Score(thinning.name(), thinning.setting(), bound, baselines.get(index)));
        }
    }

    private void replay(List<? extends Contender> contenders) {
        Samples.Pass pass = samples.new Pass(contenders);
        ticks.rewind();
        Tick next = ticks.next();
        while (next != null) {
            Tick tick = next;
            contenders.forEach(contender -> contender.accept(tick));

            next = ticks.next();
            if (next == null || next.ts() > tick.ts()) {
                contenders.forEach(Contender::settle);
                pass.onSettled(tick.ts(), next == null);
            }
        }
    }

    @Nullable
    String bound() {
        return bound;
    }

    /** Whether a policy has had a tick of an item. */
    boolean hasHeardOf(String item) {
        return items.contains(item);
    }

    List<Score> scores() {
        return scores;
    }

    Samples samples() {
        return samples;
    }
}
