package io.polyband.job.filter;

import io.polyband.epoch.EpochQueue;
import io.polyband.filter.Statement;
import io.polyband.job.sink.Outgoing;
import io.polyband.job.stage.OperatorFactory;
import io.polyband.job.stage.Stage;
import io.polyband.job.stage.StageBuilder;
import io.polyband.record.Message;
import java.util.Comparator;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Puts all of the filter's statements in time order, for a replay that is to count them. */
public final class MessageLog extends Stage<Outgoing> {
    private final EpochQueue<Statement> statements = new EpochQueue<>();

    private MessageLog(StreamOperatorParameters<Outgoing> parameters) {
        super(parameters);
        this.<Statement>epochInput(statements::add);
    }

    public static DataStream<Outgoing> add(DataStream<Statement> statements) {
        return new StageBuilder<>(
                        "statements", Outgoing.class, new OperatorFactory<Outgoing>(MessageLog.class, MessageLog::new))
                .from(statements.global())
                .build()
                .forceNonParallel();
    }

    @Override
    protected void complete(long epoch) {
        statements.takeUpTo(epoch).stream()
                .sorted(Comparator.comparingLong(Statement::ts))
                .forEach(statement -> output.collect(new StreamRecord<>(
                        new Outgoing(null, Message.of(statement).toJson()))));
    }
}
