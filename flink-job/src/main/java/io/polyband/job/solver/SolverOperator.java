package io.polyband.job.solver;

import io.polyband.band.BandSettings;
import io.polyband.band.Policy;
import io.polyband.band.Proposal;
import io.polyband.job.report.Effort;
import io.polyband.job.stage.CoordinatedFactory;
import io.polyband.job.stage.StageBuilder;
import io.polyband.shard.Recompute;
import io.polyband.solver.Policies;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorEventGateway;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.function.SerializableSupplier;

/** Hands each shard's recompute events to its {@link Supervisor}, and passes on what the solver proposes. It saves nothing. */
public final class SolverOperator extends AbstractStreamOperator<Proposal>
        implements OneInputStreamOperator<Recompute, Proposal> {
    private static final long serialVersionUID = 1L;

    public static final OutputTag<Effort> EFFORT = new OutputTag<>("effort", TypeInformation.of(Effort.class));

    static final long SUPERVISE_MS = 100;

    private final SerializableSupplier<Policy> policies;
    private final transient MailboxExecutor mailbox;
    private final transient OperatorEventGateway jobManager;
    private final transient Map<Integer, Supervisor> shards = new HashMap<>();
    private transient Counter failures;
    private transient volatile double solveMillis;

    private SolverOperator(
            StreamOperatorParameters<Proposal> parameters,
            SerializableSupplier<Policy> policies,
            OperatorEventGateway jobManager) {
        super(parameters);
        this.policies = policies;
        this.jobManager = jobManager;
        mailbox = parameters.getMailboxExecutor();
    }

    public static SingleOutputStreamOperator<Proposal> add(BandSettings bands, DataStream<Recompute> events) {
        return events.transform(
                        "solver",
                        TypeInformation.of(Proposal.class),
                        new CoordinatedFactory<Recompute, Proposal>(
                                SolverOperator.class,
                                parameters -> connected(parameters, bands),
                                context -> new PriceExchange()))
                .uid("solvers")
                .setBufferTimeout(StageBuilder.AT_ONCE);
    }

    private static SolverOperator connected(StreamOperatorParameters<Proposal> parameters, BandSettings bands) {
        OperatorID id = parameters.getStreamConfig().getOperatorID();
        SolverOperator operator = new SolverOperator(
                parameters,
                () -> Policies.create(bands),
                parameters.getOperatorEventDispatcher().getOperatorEventGateway(id));
        parameters
                .getOperatorEventDispatcher()
                .registerEventHandler(id, event -> operator.hear((PriceExchange.Prices) event));
        return operator;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A timer's failure fails the task.
    public void open() {
        // A solver whose jars the task managers lack fails the job here, with its message.
        var unused = policies.get();
        MetricGroup own = getMetricGroup().addGroup("polyband");
        failures = own.counter("solverFailures");
        own.gauge("solveTimeMs", () -> solveMillis);
        getProcessingTimeService()
                .scheduleWithFixedDelay(
                        now -> shards.values().forEach(Supervisor::supervise), SUPERVISE_MS, SUPERVISE_MS);
    }

    @Override
    public void processElement(StreamRecord<Recompute> element) {
        shards.computeIfAbsent(element.getValue().shard(), shard -> new Supervisor(shard, new Host()))
                .accept(element.getValue());
    }

    /** Proposals belong to no epoch. */
    @Override
    public void processWatermark(Watermark mark) {}

    @Override
    public void finish() {
        shards.values().forEach(Supervisor::stop);
        shards.clear();
    }

    @Override
    public void close() throws Exception {
        finish();
        super.close();
    }

    private void hear(PriceExchange.Prices prices) {
        shards.forEach((shard, supervisor) -> {
            if (prices.opening() && shard != prices.shard()) {
                supervisor.invite();
            } else if (!prices.opening() && shard == prices.shard()) {
                supervisor.hearQuotes(prices.quotes());
            }
        });
    }

    private final class Host implements Supervisor.Host {
        @Override
        public Policy newPolicy() {
            return policies.get();
        }

        @Override
        public long now() {
            return getProcessingTimeService().getCurrentProcessingTime();
        }

        @Override
        public void later(Runnable action) {
            try {
                mailbox.execute(action::run, "a solver's reply");
            } catch (RejectedExecutionException e) {
                LOG.debug("The task has ended", e);
            }
        }

        @Override
        public void propose(Proposal proposal) {
            output.collect(new StreamRecord<>(proposal));
        }

        @Override
        public void solved(int shard, SolverThread.Reply reply) {
            if (reply.recomputations() > 0) {
                solveMillis = reply.millis();
                output.collect(EFFORT, new StreamRecord<>(Effort.ofRecomputations(reply.recomputations())));
            }
            if (!reply.quotes().isEmpty()) {
                jobManager.sendEventToCoordinator(new PriceExchange.Prices(shard, reply.quotes(), reply.opening()));
            }
        }

        @Override
        public void failed() {
            failures.inc();
        }
    }
}
