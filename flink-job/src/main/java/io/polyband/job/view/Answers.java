package io.polyband.job.view;

import io.polyband.config.view.ViewSettings;
import io.polyband.feed.TickJson;
import io.polyband.filter.Tick;
import io.polyband.job.sink.Outgoing;
import io.polyband.view.field.Value;
import io.polyband.view.local.Answer;
import io.polyband.view.lookup.Reply;
import io.polyband.view.lookup.Requester;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** Sends on what a view's evaluation has found: its rows and closing records, and the fields that it publishes. */
final class Answers {
    /** The fields that go to the ticks topic. */
    static final OutputTag<Outgoing> PUBLISHED = new OutputTag<>("published", TypeInformation.of(Outgoing.class));

    /** Under {@code emit: events}, the closing records, which have yet to be told what went out. */
    static final OutputTag<Closing> DRAFTS = new OutputTag<>("drafts", TypeInformation.of(Closing.class));

    private final String view;
    private final Output<StreamRecord<Outgoing>> output;
    private final EnrichedJson json;
    private final PublishedTicks published;

    /** Null where evaluations are closed elsewhere. */
    private final @Nullable ViewMetrics metrics;

    Answers(ViewSettings settings, Output<StreamRecord<Outgoing>> output, MetricGroup operator) {
        this.output = output;
        view = settings.id();
        json = new EnrichedJson(view, ViewParts.spec(settings));
        published = new PublishedTicks(settings.publish());
        metrics = settings.emit() == ViewSettings.Emit.WINDOWS ? new ViewMetrics(operator, view) : null;
    }

    /** {@code keys} is how many the view holds. */
    void send(Answer answer, Requester.Report report, int keys, Optional<String> preloadProblem) {
        List<String> notes = Stream.concat(Stream.ofNullable(published.takeProblem()), preloadProblem.stream())
                .toList();
        Closing closing = Closing.of(answer, answer.rows().size(), report, keys, notes);
        if (metrics == null) {
            output.collect(DRAFTS, new StreamRecord<>(closing));
            return;
        }
        answer.rows().forEach(row -> emit(json.row(answer.windowEnd(), row)));
        emit(json.end(closing));
        metrics.evaluated(closing, System.currentTimeMillis());
    }

    /** A key's fields have been set or dropped. */
    void publish(String key, Reply reply) {
        Map<String, Value> fields = reply instanceof Reply.Found found ? found.fields() : Map.of();
        for (Tick tick : published.of(key, fields, System.currentTimeMillis())) {
            output.collect(PUBLISHED, new StreamRecord<>(new Outgoing(tick.item(), TickJson.write(tick))));
        }
    }

    private void emit(byte[] record) {
        output.collect(new StreamRecord<>(new Outgoing(view, record)));
    }
}
