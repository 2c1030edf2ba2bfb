package io.polyband.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.cli.items.ItemDirectory;
import io.polyband.cli.items.Readership;
import io.polyband.cli.snapshot.Moment;
import io.polyband.cli.snapshot.Snapshot;
import io.polyband.cli.snapshot.StandingResults;
import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.delivery.Totals;
import io.polyband.record.AlertJson;
import io.polyband.record.DeadLetter;
import io.polyband.record.ResultJson;
import io.polyband.record.Stats;
import io.polyband.table.TableRow;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that the dashboard knows of a job, built from the records of its topics. Safe for several threads. */
final class Board {
    /** The job reports every few seconds, even when it is idle. */
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(20);

    private final Config config;
    private final Readership readership;
    private final ItemDirectory directory;
    private final QueryTable queries;
    private final ItemTable items;
    private final ViewTable views;
    private final Recent recent = new Recent();
    private final StandingResults standing;
    private Moment reached = Moment.NONE;
    private Moment awaited = Moment.NONE;
    private @Nullable Snapshot snapshot;
    private long newestResult;
    private @Nullable Stats stats;
    private long heardAt;
    private @Nullable String gap = "Connecting to Kafka.";

    Board(Config config) {
        this.config = config;
        queries = new QueryTable(config.queries());
        readership = new Readership(config, queries::define);
        directory = new ItemDirectory(readership);
        items = new ItemTable(directory);
        views = new ViewTable(config.views());
        standing = new StandingResults(config.queries(), Long.MAX_VALUE);
        readership.advance(TableRow.FROM_START);
    }

    /** Takes in one record. One that cannot be read is skipped. */
    synchronized void accept(Topic topic, byte @Nullable [] key, byte @Nullable [] value) {
        String name = key == null ? null : new String(key, UTF_8);
        switch (topic) {
            case RESULTS -> ResultJson.read(value).ifPresent(result -> add(result, requireNonNull(value)));
            case QUERIES -> Optional.ofNullable(name).ifPresent(id -> readership.acceptQuery(id, value));
            case BANDS -> items.acceptBand(name, value);
            case ITEM_STATES -> directory.accept(name, value);
            case ENRICHED -> Optional.ofNullable(value).ifPresent(views::add);
            case DEAD_LETTERS -> DeadLetter.read(value).ifPresent(recent::add);
            case ALERTS -> AlertJson.read(value).ifPresent(recent::addChange);
            case STATS -> Stats.read(value).ifPresent(this::add);
            default -> throw new IllegalArgumentException("The dashboard does not read " + topic);
        }
    }

    synchronized void accept(TableRow record) {
        readership.accept(record);
    }

    /** Notes how far the job has come, before the topics' ends are taken. Returns whether that is known. */
    synchronized boolean mark() {
        awaited = reached;
        standing.moveTo(awaited);
        return !awaited.equals(Moment.NONE);
    }

    synchronized boolean canMark() {
        return !reached.equals(Moment.NONE);
    }

    /** Hears that the topics have been read up to those ends. */
    synchronized void settle() {
        if (!awaited.equals(Moment.NONE)) {
            readership.advance(awaited.time() + 1);
            snapshot = standing.snapshot().orElse(snapshot);
            standing.forgetRemoved();
            queries.forgetRunsBefore(awaited.run());
        }
    }

    synchronized void skipDeadLetters(long count) {
        recent.skipDeadLetters(count);
    }

    /** Says why the board may lack records that are on the topics, or with null that it lacks none. */
    synchronized void setGap(@Nullable String reason) {
        gap = reason;
    }

    synchronized @Nullable String gap() {
        return gap;
    }

    /** Why the job cannot be said to be running, or null. */
    synchronized @Nullable String trouble() {
        if (gap != null || stats == null) {
            return Objects.requireNonNullElse(gap, "The job has not reported yet.");
        }
        return silence() < LONGEST_SILENCE.toMillis()
                ? null
                : "The job has been silent for " + silence() / 1_000 + " seconds. Is it running?";
    }

    synchronized Optional<byte[]> latestRecord(String query) {
        return queries.find(query).map(QueryRow::record);
    }

    synchronized @Nullable Snapshot snapshot() {
        return snapshot;
    }

    synchronized ObjectNode items(Parameters given) {
        return items.page(given);
    }

    /** Figures that may be out of date are left out, so that no rule takes them for today's. */
    synchronized String metrics() {
        boolean up = trouble() == null;
        Metrics metrics = new Metrics(config.name())
                .add("up", "1 while the job reports, and the dashboard has read all that it has written.", up ? 1 : 0);
        if (up && stats != null) {
            metrics.add(stats);
            metrics.add("quiet_seconds", "For how long the job has read no tick.", (stats.quietMs() + silence()) / 1e3);
            metrics.add(
                    "dead_letters_total",
                    "Dead letters that their topic held at the dashboard's start, and those since.",
                    recent.deadLetters());
            queries.write(metrics);
            items.write(metrics);
            views.write(metrics);
        }
        return metrics.toString();
    }

    /** What the page shows. Its size does not depend on the number of queries or items. */
    synchronized ObjectNode state(Selection selection) {
        Stats latest = Objects.requireNonNullElse(stats, Stats.NONE);
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("name", config.name())
                .put("trouble", trouble())
                .put("quietMs", stats == null ? 0 : latest.quietMs() + silence())
                .put("clock", Math.max(newestResult, latest.time()));
        json.putObject("cost")
                .put("messages", latest.cost().messages())
                .put("results", latest.cost().results())
                .put("bytes", latest.cost().bytes());
        Totals totals = latest.totals();
        json.putObject("traffic")
                .put("ticks", totals.usedTicks())
                .put("unused", totals.unusedTicks())
                .put("forwarded", totals.refreshes() + totals.notices())
                .put("saved", totals.savedShare());
        Optional.ofNullable(latest.webhook()).ifPresent(webhook -> json.put("webhookWaiting", webhook.waiting()));
        items.write(json, selection, queries.write(json, selection, readership.families()));
        views.write(json.putArray("views"));
        recent.write(json);
        return json;
    }

    private void add(Result result, byte[] record) {
        queries.add(result, record);
        standing.accept(result, record);
        newestResult = Math.max(newestResult, result.ts());
    }

    /** The job's clock may differ from this machine's, so it dates only the records that were there before. */
    private void add(Stats latest) {
        if (stats == null || !latest.isOutrunBy(stats)) {
            stats = latest;
            reached = reached.after(latest);
            heardAt = gap == null ? System.currentTimeMillis() : latest.sentAt();
        }
    }

    private long silence() {
        return Math.max(0, System.currentTimeMillis() - heardAt);
    }
}
