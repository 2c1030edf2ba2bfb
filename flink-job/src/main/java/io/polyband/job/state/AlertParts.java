package io.polyband.job.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.polyband.alert.AlertState;
import io.polyband.alert.Announcer;
import io.polyband.alert.Judgement;
import io.polyband.coordinator.Result;
import io.polyband.job.sink.Outgoing;
import io.polyband.query.Alert;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The pieces of state that format 5 brought: alerts, their outbox, and the webhook's position. See {@link Parts}. */
final class AlertParts {
    private AlertParts() {}

    static void writeAlerts(Announcer.Saved saved, DataOutput out) throws IOException {
        Parts.writeText(saved.query(), out);
        Parts.writeList(
                saved.alerts(),
                (state, to) -> {
                    writeRuling(state.announced(), to);
                    to.writeBoolean(state.decided());
                    to.writeLong(state.changes());
                    Parts.writeOptional(state.pending(), AlertParts::writeJudgement, to);
                },
                out);
    }

    static Announcer.Saved readAlerts(DataInput in) throws IOException {
        return new Announcer.Saved(
                Parts.readText(in),
                Parts.readList(
                        from -> new AlertState(
                                readRuling(from),
                                from.readBoolean(),
                                from.readLong(),
                                Parts.readOptional(AlertParts::readJudgement, from)),
                        in));
    }

    static void writeOutbox(List<Outgoing> changes, DataOutput out) throws IOException {
        Parts.writeList(
                changes,
                (change, to) -> {
                    Parts.writeText(requireNonNull(change.key()), to);
                    Parts.writeText(new String(requireNonNull(change.value()), UTF_8), to);
                },
                out);
    }

    static List<Outgoing> readOutbox(DataInput in) throws IOException {
        return Parts.readList(
                from -> new Outgoing(Parts.readText(from), Parts.readText(from).getBytes(UTF_8)), in);
    }

    static void writePosition(TopicPosition position, DataOutput out) throws IOException {
        Parts.writeText(position.topicId(), out);
        out.writeLong(position.since());
        Parts.writeList(
                List.copyOf(position.offsets().entrySet()),
                (offset, to) -> {
                    to.writeInt(offset.getKey());
                    to.writeLong(offset.getValue());
                },
                out);
    }

    static TopicPosition readPosition(DataInput in) throws IOException {
        return new TopicPosition(
                Parts.readText(in),
                in.readLong(),
                Parts.readList(from -> Map.entry(from.readInt(), from.readLong()), in).stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    private static void writeJudgement(Judgement result, DataOutput out) throws IOException {
        Parts.writeText(result.query(), out);
        out.writeLong(result.ts());
        Parts.writeText(result.status().name(), out);
        out.writeDouble(result.value());
        out.writeDouble(result.error());
        Parts.writeOptional(result.reason(), Parts::writeText, out);
        Parts.writeList(
                result.keys(),
                (key, to) -> {
                    Parts.writeText(key.column(), to);
                    Parts.writeText(key.cell(), to);
                },
                out);
        Parts.writeList(result.rulings(), AlertParts::writeRuling, out);
    }

    private static Judgement readJudgement(DataInput in) throws IOException {
        return new Judgement(
                Parts.readText(in),
                in.readLong(),
                Result.Status.valueOf(Parts.readText(in)),
                in.readDouble(),
                in.readDouble(),
                Parts.readOptional(Parts::readText, in),
                Parts.readList(from -> new Judgement.Key(Parts.readText(from), Parts.readText(from)), in),
                Parts.readList(AlertParts::readRuling, in));
    }

    private static void writeRuling(Judgement.Ruling ruling, DataOutput out) throws IOException {
        Parts.writeText(ruling.alert(), out);
        out.writeBoolean(ruling.above());
        out.writeDouble(ruling.threshold());
        out.writeLong(ruling.holdMs());
        Parts.writeText(ruling.verdict().name(), out);
    }

    private static Judgement.Ruling readRuling(DataInput in) throws IOException {
        return new Judgement.Ruling(
                Parts.readText(in),
                in.readBoolean(),
                in.readDouble(),
                in.readLong(),
                Alert.Verdict.valueOf(Parts.readText(in)));
    }
}
