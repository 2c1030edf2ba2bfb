package io.polyband.cli.audit;

import io.polyband.audit.Auditor;
import io.polyband.audit.Auditor.Summary;
import io.polyband.audit.Auditor.Window;
import io.polyband.audit.CorrectedHistory;
import io.polyband.audit.Finding;
import io.polyband.audit.Versions;
import io.polyband.cli.shell.Terminal;
import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.query.Query;
import io.polyband.topic.Topic;
import io.polyband.trace.ProgressLine;
import java.io.PrintWriter;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One audit of a job's topics. They are read in an order that lets the job run meanwhile: the statistics, then the
 * results that they vouch for, then the queries and ticks from which those results came.
 */
final class TopicAudit implements AutoCloseable {
    /** The counts, and the times that were judged, if there were any. */
    record Outcome(Summary summary, @Nullable Window judged) {
        static final Outcome NOTHING = new Outcome(new Summary(0, 0, 0, 0, 0, Long.MAX_VALUE), null);
    }

    private final Config config;
    private final TopicReader reader;
    private final Window asked;
    private final PrintWriter err;
    private final ClockHistory clock = new ClockHistory();
    private final JobProgress job = new JobProgress(clock);
    private final Versions definitions;
    private final PublishedResults results;
    private long entriesJudged;

    TopicAudit(Config config, TopicReader reader, Window asked, PrintWriter err) {
        this.config = config;
        this.reader = reader;
        this.asked = asked;
        this.err = err;
        definitions = new Versions(config.queries());
        results = new PublishedResults(clock, asked.to());
    }

    Outcome run(Consumer<Finding> findings, @Nullable CorrectedHistory history) {
        reader.read(name(Topic.STATS), job);
        boolean hasAllResults = readResults();
        reader.read(name(Topic.QUERIES), new QueryRecords(definitions, config.vocabulary()));
        List<Result> lastResults = results.ledger().lastResults();
        OptionalLong reached = job.end(lastResults);
        if (reached.isEmpty()) {
            note("The job has published no result.");
            return Outcome.NOTHING;
        }
        long end = settleEnd(reached.getAsLong());
        endUnfinishedQueries(lastResults);
        noteQueriesWithoutResults();

        Window window = new Window(asked.from(), Math.min(asked.to(), end));
        FamilyInputs families = new FamilyInputs(config, reader, definitions.families(), this::note);
        Set<String> items = new HashSet<>(definitions.items());
        items.addAll(families.items());
        try (SortedTicks ticks = new SortedTicks(items, window)) {
            TickTopicsReader topics = new TickTopicsReader(config, reader, clock, ticks, end, this::note);
            topics.read(results.earliest(), job.newestRun(lastResults));
            if (asked.to() > end && topics.afterEnd() > 0) {
                note("Not checked, as the job is not known to have come so far: "
                        + Wording.count(topics.afterEnd(), "tick") + ".");
            }
            if (window.to() == end && job.mayReopenEnd(topics.lastWriteAtEnd())) {
                note("The last millisecond is not checked: a tick for it came after the job's last statistics.");
                window = new Window(window.from(), end - 1);
            }
            Auditor auditor = new Auditor(
                    definitions,
                    item -> topics.anyLost() || results.tellsOfLoss(),
                    families.rows(
                            topics.anyLost() || results.tellsOfLoss()
                                    ? topics.lostUntil(results.earliest())
                                    : Long.MIN_VALUE),
                    window,
                    findings,
                    history);
            expectFileQueries(auditor, hasAllResults);
            return outcome(judge(auditor, ticks, topics.certainFrom(), window), window);
        }
    }

    @Override
    public void close() {
        results.close();
    }

    /** Returns whether the topic still holds all that it was given. */
    private boolean readResults() {
        String topic = name(Topic.RESULTS);
        boolean hasBeginning = reader.read(topic, results);
        if (!hasBeginning) {
            note("Results are gone from " + topic + ", so each query is checked from its oldest that is left.");
        }
        if (results.unreadable() > 0) {
            note("Skipped as no result: " + Wording.count(results.unreadable(), "record") + " of " + topic + ".");
        }
        if (results.withoutDigest() > 0) {
            note("Without a digest, and so matched to a definition by revision and time: "
                    + Wording.count(results.withoutDigest(), "result") + ".");
        }
        return hasBeginning && !reader.mayBeCompacted(topic);
    }

    private long settleEnd(long reached) {
        boolean askedForMore = asked.to() != Long.MAX_VALUE && asked.to() > reached;
        String unsaid = name(Topic.STATS) + " does not say how far the job has come, so ";
        if (askedForMore && !job.hasRecord()) {
            note(unsaid + "its results are taken to be complete up to --to. The newest is at " + Terminal.time(reached)
                    + ".");
            return asked.to();
        }
        if (!job.hasTime()) {
            note(unsaid + "nothing is judged beyond its newest result, at " + Terminal.time(reached) + ".");
        } else if (askedForMore) {
            note("--to is later than the job has come, so nothing is judged beyond " + Terminal.time(reached) + ".");
        }
        return reached;
    }

    /** A last result stands up to the end only if its run would have published, by then, one that replaced it. */
    private void endUnfinishedQueries(List<Result> lastResults) {
        long newestRun = job.newestRun(lastResults);
        boolean starting = false;
        for (Result last : lastResults) {
            boolean abandoned = last.run() < newestRun && !definitions.isInForce(last);
            if (last.status() != Result.Status.REMOVED && (abandoned || job.mayBeFollowed(last))) {
                starting |= !abandoned;
                results.endWith(last);
            }
        }
        if (starting) {
            note("The job's newest run has not yet said how far it has come, so each of its queries is judged up to"
                    + " its newest result at most.");
        }
    }

    private void noteQueriesWithoutResults() {
        List<String> ids = definitions.liveIds().stream()
                .filter(id -> !results.ledger().hasResults(id)
                        && definitions.families().stream()
                                .noneMatch(family -> family.id().equals(id)))
                .sorted()
                .toList();
        if (!ids.isEmpty()) {
            note("Live queries with no result to check: " + ids.size() + ", such as " + ids.get(0) + ".");
        }
    }

    private void expectFileQueries(Auditor auditor, boolean hasAllResults) {
        for (Query query : config.queries()) {
            if (hasAllResults && (query.isFamily() || results.ledger().hasResults(query.id()))) {
                auditor.expect(query);
            } else if (!query.isFamily()) {
                auditor.expectNothingOf(query.id());
            }
        }
    }

    private Summary judge(Auditor auditor, SortedTicks ticks, long[] certainFrom, Window window) {
        try (ProgressLine progress = new ProgressLine(
                err,
                "Checking",
                count -> Wording.count(count, "record"),
                () -> (double) entriesJudged / (ticks.size() + results.size()))) {
            Runnable step = () -> {
                entriesJudged++;
                progress.step();
            };
            ticks.giveTo(auditor, certainFrom, ts -> {
                results.giveUpTo(ts, auditor, step);
                step.run();
            });
            results.giveUpTo(window.to(), auditor, step);
            return auditor.finish();
        }
    }

    private Outcome outcome(Summary summary, Window window) {
        long from = asked.from() == Long.MIN_VALUE ? summary.from() : asked.from();
        if (summary.from() > window.to()) {
            note("There is no tick and no result in the time asked for, up to " + Terminal.time(window.to()) + ".");
            return Outcome.NOTHING;
        }
        return new Outcome(summary, new Window(from, window.to()));
    }

    private String name(Topic topic) {
        return topic.of(config.name());
    }

    private void note(String text) {
        err.println(Terminal.safe(text));
    }
}
