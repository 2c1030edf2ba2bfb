package io.polyband.cli.study;

import io.polyband.band.BandSettings.PolicyName;
import io.polyband.cli.replay.DelayOption;
import io.polyband.cli.replay.HeapNeed;
import io.polyband.cli.replay.SilentItems;
import io.polyband.cli.shell.OutputFile;
import io.polyband.cli.shell.RunFailure;
import io.polyband.cli.shell.Terminal;
import io.polyband.config.Config;
import io.polyband.input.BadInputException;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import io.polyband.solver.Policies;
import io.polyband.trace.SpooledTicks;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Replays one trace under every policy, and under what users would do without them. */
@Command(
        name = "compare",
        description = "Compares the messages, results and bytes of each policy, conflation and a deadband.",
        footer = {"", "Example:", "  polyband compare examples/portfolio.yaml --ticks ticks.csv --html compare.html"})
public final class CompareCommand implements Runnable {
    private static final int PLOTTED_BY_DEFAULT = 8;

    @Mixin
    Study study = new Study();

    @Option(names = "--html", paramLabel = "FILE", description = "Also writes a self-contained page with plots.")
    @Nullable
    Path html;

    @Option(names = "--query", paramLabel = "ID", description = "A query to plot. Repeatable. Default: the first 8.")
    List<String> ids = new ArrayList<>();

    @Option(names = "--policies", split = ",", paramLabel = "NAME", description = "The policies to run. Default: all.")
    List<String> policies = new ArrayList<>();

    @Mixin
    DelayOption delay = new DelayOption();

    @Option(
            names = "--bounds",
            split = ",",
            paramLabel = "BOUND",
            description = "Runs once for each, such as 1%%,0.25%%,0.1%%, with that bound on every query.")
    List<String> bounds = new ArrayList<>();

    @Option(
            names = "--conflate",
            paramLabel = "TIME",
            description =
                    "The interval of the baseline that sends the latest values now and then. Default: one that sends about as much as the best policy.")
    @Nullable
    Duration conflate;

    @Option(
            names = "--deadband",
            paramLabel = "X|X%",
            description =
                    "The move after which the other baseline sends an item. The default is chosen in the same way.")
    @Nullable
    String deadband;

    @Option(
            names = "--json",
            description = "Writes a line of JSON for each policy, and each baseline that a flag sets.")
    boolean json;

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        Config config = study.config(spec.commandLine().getErr());

        List<PolicyName> chosen = chosenPolicies().toList();
        List<Optional<Bound>> everyBound = chosenBounds();
        long delayMillis = delay.millis();
        Optional<Thinning> conflation = Optional.ofNullable(conflate).map(Thinning::conflation);
        Optional<Thinning> band = Optional.ofNullable(deadband).map(Thinning::deadband);
        List<Thinning> asked = Stream.concat(conflation.stream(), band.stream()).toList();
        HeapNeed.check(config.queries(), chosen);
        chosen.forEach(policy -> Policies.check(config.bands().withPolicy(policy), config.queries()));
        try (SpooledTicks ticks = study.openTicks(config, spec.commandLine().getErr());
                OutputFile page = OutputFile.create(html, study.inputs(config))) {
            Unfolded all =
                    html == null && ids.isEmpty() ? Unfolded.of(config, none -> {}) : Unfolded.atEnd(config, ticks);
            List<Query> plotted = ids.isEmpty()
                    ? all.queries().stream().limit(PLOTTED_BY_DEFAULT).toList()
                    : study.pick(all, ids);
            List<Comparison> comparisons = new ArrayList<>();
            for (Optional<Bound> bound : everyBound) {
                Comparison comparison =
                        new Comparison(config, bound.orElse(null), html == null ? List.of() : plotted, ticks);
                comparison.runPolicies(chosen, delayMillis);
                comparison.runBaselines(
                        json && html == null
                                ? asked
                                : List.of(
                                        conflation.orElseGet(() -> comparison.matching(Thinning.CONFLATIONS)),
                                        band.orElseGet(() -> comparison.matching(Thinning.DEADBANDS))));
                comparisons.add(comparison);
            }
            List<Score> scores = comparisons.stream()
                    .flatMap(comparison -> comparison.scores().stream())
                    .toList();
            print(scores, asked, spec.commandLine().getOut());
            String warning = SilentItems.in(config.queries(), comparisons.get(0)::hasHeardOf, ticks)
                    .orElse(null);
            if (warning != null) {
                spec.commandLine().getErr().println(Terminal.safe("warning: " + warning));
            }
            String title = String.valueOf(study.arguments.file().getFileName());
            page.writeLine(() ->
                    ComparePage.render(title, warning, delayMillis, comparisons).getBytes(StandardCharsets.UTF_8));
            if (scores.stream()
                    .anyMatch(score ->
                            !score.isBaseline() && score.summary().audit().violations() > 0)) {
                throw new RunFailure("a result was false; replay under that policy shows which");
            }
        }
    }

    /** An empty one stands for the queries' own. */
    private List<Optional<Bound>> chosenBounds() {
        try {
            return bounds.isEmpty()
                    ? List.of(Optional.empty())
                    : bounds.stream()
                            .map(text -> Optional.of(Bound.parse(text, null)))
                            .distinct()
                            .toList();
        } catch (BadInputException e) {
            throw e.at("--bounds");
        }
    }

    private Stream<PolicyName> chosenPolicies() {
        List<PolicyName> all = List.of(PolicyName.values());
        List<String> names = all.stream().map(Score::nameOf).toList();
        for (String name : policies) {
            if (!names.contains(name)) {
                throw new BadInputException("--policies: '" + name + "' is not one of " + String.join(", ", names));
            }
        }
        return all.stream().filter(policy -> policies.isEmpty() || policies.contains(Score.nameOf(policy)));
    }

    private void print(List<Score> scores, List<Thinning> asked, PrintWriter out) {
        if (json) {
            List<String> names = asked.stream().map(Thinning::name).toList();
            scores.stream()
                    .filter(score -> !score.isBaseline() || names.contains(score.name()))
                    .forEach(score -> out.println(score.toJson()));
        } else {
            ScoreTable.print(scores, out);
        }
        out.flush();
    }
}
