package io.polyband.job.merge;

import io.polyband.band.BandMerge;
import io.polyband.band.Proposal;
import io.polyband.clock.TickClock;
import io.polyband.config.Config;
import io.polyband.definition.Definition;
import io.polyband.feed.BandRecord;
import io.polyband.filter.Band;
import io.polyband.job.report.Effort;
import io.polyband.job.stage.OperatorFactory;
import io.polyband.job.stage.Stage;
import io.polyband.job.stage.StageBuilder;
import io.polyband.lane.Lanes;
import io.polyband.lane.Stated;
import io.polyband.record.Cost;
import io.polyband.topic.KafkaSettings;
import java.util.List;
import java.util.Objects;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.function.SerializableSupplier;
import org.jspecify.annotations.Nullable;

/** Hosts a {@link BandMerge} for the items of some lanes. It saves nothing: each run's solvers propose afresh. */
public final class MergeOperator extends Stage<Effort> {
    /** Proposals that several shards make for one cause come close together, and are then one message. */
    private static final long DECIDE_MS = 10;

    private static final long RETRY_MS = 500;

    private final SerializableSupplier<BandChannel> channels;
    private final SerializableSupplier<AutoCloseable> notices;
    private final BandMerge merge = new BandMerge();
    private @Nullable BandOutbox outbox;
    private @Nullable AutoCloseable notice;
    private Counter bandUpdates;
    private long reported;
    private long unreportedBytes;
    private long run;
    private long time = TickClock.NONE;
    private long order;
    private boolean decisionIsTimed;

    private MergeOperator(
            StreamOperatorParameters<Effort> parameters,
            SerializableSupplier<BandChannel> channels,
            SerializableSupplier<AutoCloseable> notices) {
        super(parameters);
        this.notices = notices;
        this.channels = channels;
        input(this::hearProposal);
        input(this::hearFilter);
    }

    public static DataStream<Effort> add(
            Config config, Lanes lanes, DataStream<Proposal> proposals, DataStream<Stated> stated) {
        KafkaSettings kafka = config.kafka();
        String job = config.name();
        List<Definition> definitions = config.definitions();
        OperatorFactory<Effort> factory = new OperatorFactory<>(
                MergeOperator.class,
                parameters -> new MergeOperator(
                        parameters,
                        () -> new KafkaBandChannel(kafka, job),
                        () -> new RecipeNotice(kafka, job, definitions)));
        return new StageBuilder<>("merge", Effort.class, factory)
                .byLane(proposals, lanes, proposal -> lanes.of(proposal.item()))
                .byLane(stated, lanes, Stated::lane)
                .build();
    }

    @Override
    public void open() {
        notice = task().getIndexOfThisSubtask() == 0 ? notices.get() : null;
        outbox = BandOutbox.start(channels.get());
        bandUpdates = ownMetrics().counter("bandUpdates");
        every(RETRY_MS, () -> {
            if (Objects.requireNonNull(outbox).takeRecovery()) {
                merge.resend(now(), this::send);
            }
            merge.retry(now(), this::send);
            report();
        });
    }

    @Override
    public void close() throws Exception {
        if (outbox != null) {
            outbox.close();
        }
        if (notice != null) {
            notice.close();
        }
        super.close();
    }

    private void hearProposal(Proposal proposal) {
        time = Math.max(time, proposal.ts());
        merge.accept(proposal);
        decideSoon();
    }

    private void hearFilter(Stated stated) {
        run = stated.run();
        stated.items().forEach(item -> merge.hear(item.statement(), item.shards()));
        decideSoon();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A timer's failure fails the task.
    private void decideSoon() {
        if (!decisionIsTimed) {
            decisionIsTimed = true;
            getProcessingTimeService().registerTimer(now() + DECIDE_MS, due -> {
                decisionIsTimed = false;
                merge.decide(now(), this::send);
                report();
            });
        }
    }

    private void send(String item, Band band) {
        order = Math.max(order + 1, now() * 1000);
        bandUpdates.inc();
        BandRecord record = new BandRecord(item, band, order, time, run);
        unreportedBytes += Cost.bytesOf(item, record.toJson());
        Objects.requireNonNull(outbox).add(record);
    }

    private void report() {
        if (bandUpdates.getCount() > reported) {
            output.collect(new StreamRecord<>(Effort.ofBands(bandUpdates.getCount() - reported, unreportedBytes)));
            unreportedBytes = 0;
            reported = bandUpdates.getCount();
        }
    }
}
