package io.polyband.cli.replay;

import io.polyband.cli.shell.OutputFile;
import io.polyband.coordinator.Result;
import io.polyband.feed.BandRecord;
import io.polyband.feed.TickJson;
import io.polyband.filter.Band;
import io.polyband.filter.Filter;
import io.polyband.filter.SourceFilter;
import io.polyband.filter.Tick;
import io.polyband.query.Digest;
import io.polyband.query.Query;
import io.polyband.record.Cost;
import io.polyband.record.Message;
import io.polyband.record.ResultJson;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Counts a replay's results and messages, and writes them where the user asked. Each weighs what it would on its
 * topic: a statement as the tick of a source that filters for itself, and a band or a result as a job writes it.
 */
final class Recorder {
    /** Stands for the wall clock in a record, where only its number of digits matters. */
    private static final long WALL_CLOCK = 1_700_000_000_000L;

    /** An item's statement in force, and the bytes of its record but for the digits of its time. */
    private record Said(Message statement, int untimedBytes) {}

    private final OutputFile results;
    private final OutputFile messages;
    private final OutputFile summaries;
    private final long validFor;
    private final Map<String, Said> said = new HashMap<>();
    private final long[] messagesByKind = new long[Message.Kind.values().length];
    private final Set<String> families = new HashSet<>();
    private long resultCount;
    private long bytes;

    /** With a {@code heartbeat} of {@link Filter#NEVER}, ticks are as long as a publisher's are by default. */
    Recorder(OutputFile results, OutputFile messages, OutputFile summaries, long heartbeat) {
        this.summaries = summaries;
        this.results = results;
        this.messages = messages;
        validFor = SourceFilter.validity(
                heartbeat == Filter.NEVER ? SourceFilter.DEFAULT_HEARTBEAT.toMillis() : heartbeat);
    }

    static Recorder countingOnly() {
        OutputFile nowhere = OutputFile.create(null, List.of());
        return new Recorder(nowhere, nowhere, nowhere, Filter.NEVER);
    }

    void result(Result result) {
        resultCount++;
        if (result.instance() != null) {
            families.add(String.valueOf(result.digest()));
        }
        bytes += Cost.bytesOf(result.query(), ResultJson.write(result.inRun(WALL_CLOCK), WALL_CLOCK));
        results.writeLine(() -> ResultJson.write(result));
    }

    void summary(byte[] record) {
        summaries.writeLine(() -> record);
    }

    void statement(Message statement) {
        Tick tick = new Tick(statement.item(), statement.ts(), statement.value(), statement.band(), validFor);
        int size = Cost.bytesOf(tick.item(), TickJson.write(tick));
        said.put(tick.item(), new Said(statement, size - digits(tick.ts())));
        message(statement, size);
    }

    /** Repeats an item's statement in force. */
    void heartbeat(String item, long ts) {
        Said last = Objects.requireNonNull(said.get(item));
        message(
                new Message(
                        Message.Kind.NOTICE,
                        item,
                        ts,
                        last.statement().value(),
                        last.statement().band()),
                last.untimedBytes() + digits(ts));
    }

    void band(long ts, String item, Band band) {
        Said last = said.get(item);
        message(
                Message.of(ts, item, band, last == null ? 0 : last.statement().value()),
                Cost.bytesOf(item, new BandRecord(item, band, 1000 * WALL_CLOCK, ts, WALL_CLOCK).toJson()));
    }

    boolean hasHeardFrom(Query family) {
        return families.contains(Digest.of(family));
    }

    boolean hasHeardOf(String item) {
        return said.containsKey(item);
    }

    Summary.Traffic counts() {
        return new Summary.Traffic(
                count(Message.Kind.REFRESH), count(Message.Kind.NOTICE), count(Message.Kind.BAND), resultCount, bytes);
    }

    private void message(Message message, int size) {
        messagesByKind[message.kind().ordinal()]++;
        bytes += size;
        messages.writeLine(message::toJson);
    }

    private long count(Message.Kind kind) {
        return messagesByKind[kind.ordinal()];
    }

    private static int digits(long ts) {
        return Long.toString(ts).length();
    }
}
