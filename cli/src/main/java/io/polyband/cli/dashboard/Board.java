package io.polyband.cli.dashboard;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.config.Config;
import io.polyband.config.QueryJson;
import io.polyband.config.Vocabulary;
import io.polyband.delivery.Totals;
import io.polyband.feed.BandRecord;
import io.polyband.filter.Band;
import io.polyband.input.BadInputException;
import io.polyband.record.Cost;
import io.polyband.record.DeadLetter;
import io.polyband.record.ResultJson;
import io.polyband.record.Stats;
import io.polyband.topic.Topic;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** All that the dashboard knows of a job, built from the records of its topics. Safe for several threads. */
final class Board {
    private static final int RECENT_DEAD_LETTERS = 20;

    /** The job reports every few seconds, even when it is idle. */
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(20);

    /** A dead letter without its original bytes, which can be large. */
    private record Rejection(String from, String reason, String text) {}

    private final Config config;
    private final Vocabulary vocabulary;
    private final QueryTable queries;
    private final ViewTable views;
    private final Map<String, Band> bands = new HashMap<>();
    private final Deque<Rejection> rejections = new ArrayDeque<>();
    private long deadLetters;
    private long newestResult;
    private @Nullable Stats stats;
    private long heardAt;
    private @Nullable String gap = "Connecting to Kafka.";

    Board(Config config) {
        this.config = config;
        vocabulary = config.vocabulary();
        this.queries = new QueryTable(config.queries());
        this.views = new ViewTable(config.views());
    }

    /** Takes in one record. One that cannot be read is skipped. */
    synchronized void accept(Topic topic, byte @Nullable [] key, byte @Nullable [] value) {
        String name = key == null ? null : new String(key, StandardCharsets.UTF_8);
        if (value == null) {
            if (name != null && topic == Topic.QUERIES) {
                queries.define(name, null);
            } else if (name != null && topic == Topic.BANDS) {
                bands.remove(name);
            }
            return;
        }
        switch (topic) {
            case RESULTS ->
                ResultJson.read(value).ifPresent(result -> {
                    queries.add(result, value);
                    newestResult = Math.max(newestResult, result.ts());
                });
            case QUERIES -> define(name, value);
            case BANDS -> BandRecord.read(value).ifPresent(band -> bands.put(band.item(), band.band()));
            case ENRICHED -> views.add(value);
            case DEAD_LETTERS -> DeadLetter.read(value).ifPresent(this::add);
            case STATS -> Stats.read(value).ifPresent(this::add);
            default -> throw new IllegalArgumentException("The dashboard does not read " + topic);
        }
    }

    private void define(@Nullable String id, byte[] record) {
        try {
            if (id != null) {
                queries.define(id, QueryJson.read(id, record, vocabulary));
            }
        } catch (BadInputException e) {
            // The job refuses it too, so it shows up among the dead letters.
        }
    }

    private void add(DeadLetter letter) {
        deadLetters++;
        String from = letter.topic() + " " + letter.partition() + "@" + letter.offset();
        rejections.addFirst(new Rejection(from, letter.reason(), letter.text()));
        if (rejections.size() > RECENT_DEAD_LETTERS) {
            rejections.removeLast();
        }
    }

    /** The job's clock may differ from this machine's, so it dates only the records that were there before. */
    private void add(Stats latest) {
        stats = latest;
        heardAt = gap == null ? System.currentTimeMillis() : latest.sentAt();
    }

    /** Counts dead letters that are too old to be read. */
    synchronized void skipDeadLetters(long count) {
        deadLetters += count;
    }

    /** Says why the board may lack records that are on the topics, or with null that it lacks none. */
    synchronized void setGap(@Nullable String reason) {
        gap = reason;
    }

    synchronized @Nullable String gap() {
        return gap;
    }

    synchronized Optional<byte[]> latestRecord(String query) {
        return queries.find(query).map(QueryRow::record);
    }

    /** What the page shows. Its size does not depend on the number of queries or items. */
    synchronized ObjectNode state(Selection selection) {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("name", config.name())
                .put(
                        "policy",
                        config.bands().policy().name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .put("trouble", gap == null ? silence() : gap)
                .put("clock", stats == null ? newestResult : Math.max(newestResult, stats.time()));
        Totals totals = stats == null ? Totals.ZERO : stats.totals();
        Cost cost = stats == null ? Cost.ZERO : stats.cost();
        json.putObject("cost")
                .put("messages", cost.messages())
                .put("results", cost.results())
                .put("bytes", cost.bytes());
        json.putObject("traffic")
                .put("ticks", totals.usedTicks())
                .put("unused", totals.unusedTicks())
                .put("forwarded", totals.refreshes() + totals.notices())
                .put("saved", totals.savedShare());
        Optional<QueryRow> selected = queries.write(json, selection);
        // An item that is to send every change may have no record on the bands topic.
        Set<String> all = new TreeSet<>(queries.items());
        all.addAll(bands.keySet());
        json.put("itemCount", all.size());
        Collection<String> items =
                selection.ownItems() ? selected.map(QueryRow::items).orElse(List.of()) : all;
        selection
                .items()
                .write(
                        json.putObject("items"),
                        items.stream().filter(selection.items()::matches).toList(),
                        this::writeBand);
        views.write(json.putArray("views"));
        ArrayNode recent =
                json.putObject("deadLetters").put("total", deadLetters).putArray("recent");
        rejections.forEach(rejection -> recent.addObject()
                .put("from", rejection.from())
                .put("reason", rejection.reason())
                .put("record", rejection.text()));
        return json;
    }

    private @Nullable String silence() {
        if (stats == null) {
            return config.queries().isEmpty() ? null : "The job has not reported yet.";
        }
        Duration silent = Duration.ofMillis(System.currentTimeMillis() - heardAt);
        return silent.compareTo(LONGEST_SILENCE) < 0
                ? null
                : "The job has been silent for " + silent.toSeconds() + " seconds. Is it running?";
    }

    private void writeBand(String item, ObjectNode json) {
        Band band = bands.getOrDefault(item, Band.EXACT);
        json.put("item", item).put("width", band.width()).put("share", band.share());
        if (Double.isFinite(band.low())) {
            json.put("low", band.low());
        }
        if (Double.isFinite(band.high())) {
            json.put("high", band.high());
        }
    }
}
