package io.polyband.cli.study;

import static io.polyband.cli.study.TextTable.count;
import static io.polyband.cli.study.TextTable.percent;

import io.polyband.band.BandSettings.PolicyName;
import io.polyband.cli.shell.OutputFile;
import io.polyband.cli.shell.RunFailure;
import io.polyband.config.Config;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import io.polyband.query.Query;
import io.polyband.trace.TickReader;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Replays one trace under every policy, side by side in one pass, so the trace may be a pipe. */
@Command(
        name = "compare",
        description = "Replays a trace under each policy, and compares their messages.",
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

    @Option(names = "--json", description = "Writes a line of JSON for each policy instead of the table.")
    boolean json;

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        Config config = study.config(spec.commandLine().getErr());
        List<Query> plotted = ids.isEmpty()
                ? config.queries().stream().limit(PLOTTED_BY_DEFAULT).toList()
                : study.pick(config, ids);
        List<PolicyName> chosen = chosenPolicies().toList();
        HeapNeed.check(config.queries(), chosen);
        List<Trial> trials = chosen.stream()
                .map(policy -> new Trial(config, config.bands().withPolicy(policy)))
                .toList();
        Samples samples = new Samples(trials, html == null ? List.of() : plotted);
        try (TickReader ticks = study.openTicks(spec.commandLine().getErr());
                OutputFile page = OutputFile.create(html, study.inputs())) {
            replay(ticks, trials, samples);
            List<Trial.Score> scores = trials.stream().map(Trial::score).toList();
            print(scores, spec.commandLine().getOut());
            String title = String.valueOf(study.arguments.file().getFileName());
            page.writeLine(() -> ComparePage.render(title, scores, samples).getBytes(StandardCharsets.UTF_8));
            if (scores.stream().anyMatch(score -> score.violations() > 0)) {
                throw new RunFailure("a result was false; replay under that policy shows which");
            }
        }
    }

    private Stream<PolicyName> chosenPolicies() {
        List<PolicyName> all = List.of(PolicyName.values());
        List<String> names = all.stream().map(Trial::nameOf).toList();
        for (String name : policies) {
            if (!names.contains(name)) {
                throw new BadInputException("--policies: '" + name + "' is not one of " + String.join(", ", names));
            }
        }
        return all.stream().filter(policy -> policies.isEmpty() || policies.contains(Trial.nameOf(policy)));
    }

    private static void replay(TickReader ticks, List<Trial> trials, Samples samples) {
        Tick next = ticks.next();
        if (next == null) {
            throw new BadInputException("there are no ticks");
        }
        while (next != null) {
            Tick tick = next;
            trials.forEach(trial -> trial.accept(tick));
            samples.accept(tick);
            next = ticks.next();
            if (next == null || next.ts() > tick.ts()) {
                trials.forEach(Trial::settle);
                samples.onSettled(tick.ts(), next == null);
            }
        }
    }

    private void print(List<Trial.Score> scores, PrintWriter out) {
        if (json) {
            scores.forEach(score -> out.println(StudyJson.write(score)));
        } else {
            table(scores).print(out);
        }
        out.flush();
    }

    private static TextTable table(List<Trial.Score> scores) {
        TextTable table = new TextTable(
                "<policy",
                "messages",
                "of ticks",
                "refreshes",
                "notices",
                "bands",
                "recomputations",
                "violations",
                "ok");
        for (Trial.Score score : scores) {
            table.row(
                    score.policy(),
                    count(score.messages()),
                    percent((double) score.messages() / score.ticks(), 2),
                    count(score.refreshes()),
                    count(score.notices()),
                    count(score.bandUpdates()),
                    count(score.recomputations()),
                    count(score.violations()),
                    percent(score.okShare(), 3));
        }
        return table;
    }
}
