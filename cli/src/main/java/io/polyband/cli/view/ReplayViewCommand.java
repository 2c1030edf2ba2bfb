package io.polyband.cli.view;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.polyband.cli.shell.ConfigArguments;
import io.polyband.cli.shell.OutputFile;
import io.polyband.config.view.ViewSettings;
import io.polyband.input.BadInputException;
import io.polyband.job.view.Closing;
import io.polyband.job.view.EnrichedJson;
import io.polyband.job.view.ViewParts;
import io.polyband.trace.TraceOptions;
import io.polyband.view.local.ViewSpec;
import io.polyband.view.lookup.Requester;
import io.polyband.view.policy.LookupPolicy;
import io.polyband.view.replay.Recording;
import io.polyband.view.replay.Replay;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Replays one view on recorded files, and scores it. */
@Command(
        name = "replay-view",
        description = "Runs a view on recorded events and background values, and scores its answers.",
        footer = {
            "%nExample:",
            "  polyband replay-view views.yaml --events mentions.csv \\",
            "    --background followers.csv --policy wbm --budget 10 --preload"
        })
public final class ReplayViewCommand implements Callable<Integer> {
    @Mixin
    ConfigArguments config = new ConfigArguments();

    @Option(names = "--events", required = true, paramLabel = "FILE", description = "The events, as ts,key.")
    List<Path> events = new ArrayList<>();

    @Option(
            names = "--background",
            required = true,
            paramLabel = "FILE",
            description = "The service's values over time, as ts,item,value.")
    List<Path> background = new ArrayList<>();

    @Option(names = "--view", paramLabel = "ID", description = "The view to run, if there are several.")
    @Nullable
    String id;

    @Option(names = "--policy", paramLabel = "NAME", description = "impact, wbm, lru or random, instead of the view's.")
    @Nullable
    String policy;

    @Option(names = "--budget", paramLabel = "N", description = "Look-ups in an evaluation, instead of the view's.")
    @Nullable
    Integer budget;

    @Option(names = "--preload", description = "Starts the view with every key's value at the first evaluation, free.")
    boolean preload;

    @Option(names = "--changed-at", description = "Lets each look-up tell when its value last changed.")
    boolean changedAt;

    @Option(names = "--results", paramLabel = "FILE", description = "Writes the enriched records as JSON Lines.")
    @Nullable
    Path results;

    @Option(names = "--summary", paramLabel = "FILE", description = "Writes the score as JSON.")
    @Nullable
    Path summary;

    @Mixin
    TraceOptions files = new TraceOptions();

    @Spec
    CommandSpec command = CommandSpec.create();

    @Override
    public Integer call() throws IOException {
        ViewSettings view = chosenView();
        ViewSpec spec = spec(view);
        LookupPolicy chosen = policy(view);
        PrintWriter err = command.commandLine().getErr();
        Recording recording = Recordings.read(files, events, background, err);
        if (!recording.joins()) {
            throw new BadInputException(
                    "no key of the events is an item of the background, so there is nothing to join");
        }

        List<Path> used = new ArrayList<>(List.of(config.file()));
        used.addAll(events);
        used.addAll(background);
        Replay.Summary score;
        try (OutputFile records = OutputFile.create(results, used);
                OutputFile scores = OutputFile.create(
                        summary,
                        Stream.concat(used.stream(), Stream.ofNullable(results)).toList())) {
            EnrichedJson json = new EnrichedJson(view.id(), spec);
            score = new Replay(spec, chosen, recording)
                    .withChangeTimes(changedAt)
                    .run(preload, (answer, lookups) -> {
                        answer.rows().forEach(row -> records.writeLine(() -> json.row(answer.windowEnd(), row)));
                        records.writeLine(() -> json.end(Closing.of(
                                answer, answer.rows().size(), new Requester.Report(lookups, 0, null), 0, List.of())));
                    });
            byte[] line = new ObjectMapper().writeValueAsBytes(score);
            scores.writeLine(() -> line);
        }
        report(spec, score);
        return ExitCode.OK;
    }

    private ViewSettings chosenView() {
        List<ViewSettings> views = config.read().views();
        List<ViewSettings> chosen = views.stream()
                .filter(view -> id == null || view.id().equals(id))
                .toList();
        if (chosen.size() != 1) {
            String ids = views.stream().map(ViewSettings::id).collect(Collectors.joining(", "));
            throw new BadInputException(views.isEmpty() ? "there are no views" : "choose a view with --view: " + ids)
                    .at(config.file().toString());
        }
        return chosen.get(0);
    }

    /** The background has one field. It is called {@code value}, unless the view's only field has another name. */
    private ViewSpec spec(ViewSettings view) {
        if (budget != null && budget < 0) {
            throw new BadInputException("--budget cannot be negative");
        }
        List<String> fields = view.lookup() != null && view.lookup().fields().size() == 1
                ? List.copyOf(view.lookup().fields().keySet())
                : List.of(Recording.FIELD);
        ViewSpec spec = ViewParts.spec(view, fields);
        return new ViewSpec(
                spec.windows(),
                spec.where(),
                fields,
                Objects.requireNonNullElse(budget, spec.budget()),
                spec.accuracy(),
                spec.maxKeys(),
                ViewSpec.Use.WINDOWS,
                false);
    }

    private LookupPolicy policy(ViewSettings view) {
        try {
            return policy == null
                    ? ViewParts.policy(view.upkeep().policy())
                    : LookupPolicy.named(policy.toLowerCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw new BadInputException("--policy: expected one of impact, wbm, lru, random, not '" + policy + "'", e);
        }
    }

    private void report(ViewSpec spec, Replay.Summary score) {
        PrintWriter out = command.commandLine().getOut();
        out.printf(Locale.ROOT, "Evaluations         %,d%n", score.evaluations());
        out.printf(
                Locale.ROOT,
                "Look-ups            %,d of %,d allowed%n",
                score.lookups(),
                (long) spec.budget() * score.evaluations());
        out.printf(Locale.ROOT, "Accuracy            %.3f%n", score.accuracy());
        out.printf(Locale.ROOT, "Estimated accuracy  %.3f%n", score.estimatedAccuracy());
        spec.accuracy()
                .ifPresent(target -> out.printf(
                        Locale.ROOT,
                        "Target              %.3f, %s%n",
                        target,
                        score.accuracy() >= target ? "met" : "out of reach"));
        out.flush();
    }
}
