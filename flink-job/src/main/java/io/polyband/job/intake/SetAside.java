package io.polyband.job.intake;

import io.polyband.job.sink.Outgoing;
import io.polyband.record.DeadLetter;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/** Takes the unreadable records out of a source's stream, and counts them. */
public abstract class SetAside<I, O> extends ProcessFunction<I, O> {
    private static final long serialVersionUID = 1L;

    public static final OutputTag<Outgoing> DEAD_LETTERS =
            new OutputTag<>("dead-letters", TypeInformation.of(Outgoing.class));
    public static final OutputTag<ReaderReport> REPORTS =
            new OutputTag<>("reports", TypeInformation.of(ReaderReport.class));

    private transient Counter deadLetters;

    /** Gives a source's batches, with the side outputs {@link #REPORTS} and {@link #DEAD_LETTERS}. */
    public static SingleOutputStreamOperator<TickBatch> ticks(String name, DataStream<Fetch> source) {
        return source.process(new OfTicks()).name(name).uid(name).setParallelism(source.getParallelism());
    }

    /** Gives the batches of a view's source, with the side output {@link #DEAD_LETTERS}. */
    public static SingleOutputStreamOperator<EventBatch> events(String name, DataStream<Fetch> source) {
        return source.process(new OfEvents()).name(name).uid(name).setParallelism(source.getParallelism());
    }

    /** Gives the news that the clock must hear, with the side output {@link #DEAD_LETTERS}. */
    public static SingleOutputStreamOperator<QueryNews> queries(String name, DataStream<QueryNews> source) {
        return source.process(new OfQueries()).name(name).uid(name).setParallelism(1);
    }

    @Override
    public void open(OpenContext context) {
        deadLetters = getRuntimeContext().getMetricGroup().addGroup("polyband").counter("deadLetters");
    }

    final void setAside(DeadLetter letter, Context context) {
        deadLetters.inc();
        context.output(DEAD_LETTERS, new Outgoing(null, letter.toJson()));
    }

    private static final class OfTicks extends SetAside<Fetch, TickBatch> {
        private static final long serialVersionUID = 1L;

        @Override
        public void processElement(Fetch fetch, Context context, Collector<TickBatch> out) {
            fetch.unreadable().forEach(letter -> setAside(letter, context));
            fetch.batches().forEach(out::collect);
            context.output(REPORTS, fetch.report());
        }
    }

    private static final class OfEvents extends SetAside<Fetch, EventBatch> {
        private static final long serialVersionUID = 1L;

        @Override
        public void processElement(Fetch fetch, Context context, Collector<EventBatch> out) {
            fetch.unreadable().forEach(letter -> setAside(letter, context));
            fetch.events().forEach(out::collect);
        }
    }

    private static final class OfQueries extends SetAside<QueryNews, QueryNews> {
        private static final long serialVersionUID = 1L;

        @Override
        public void processElement(QueryNews news, Context context, Collector<QueryNews> out) {
            if (news.unreadable() != null) {
                setAside(news.unreadable(), context);
            }
            out.collect(new QueryNews(news.change(), null, news.start()));
        }
    }
}
