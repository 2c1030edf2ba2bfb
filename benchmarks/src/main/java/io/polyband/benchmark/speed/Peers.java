package io.polyband.benchmark.speed;

import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.feed.TickJson;
import io.polyband.filter.Tick;
import io.polyband.job.sink.Outgoing;
import io.polyband.job.sink.Sinks;
import io.polyband.query.Query;
import io.polyband.record.ResultJson;
import io.polyband.topic.Clients;
import io.polyband.topic.Topic;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The jobs that Polyband is measured against. They read with Flink's stock Kafka source and Polyband's own parser. */
public final class Peers {
    /** Counts the ticks that the running peer has parsed. Flink is embedded, so tasks share it with the benchmark. */
    static final LongAdder TICKS_READ = new LongAdder();

    /** What suits the peers better than Polyband's defaults: full network buffers, state on the heap, no copies. */
    public static final Map<String, String> OPTIONS = Map.of(
            "execution.buffer-timeout.interval",
            "100ms",
            "pipeline.auto-watermark-interval",
            "50ms",
            "state.backend.type",
            "hashmap",
            "pipeline.object-reuse",
            "true",
            "pipeline.auto-generate-uids",
            "true");

    private static final TypeInformation<Row> TICK =
            Types.ROW_NAMED(new String[] {"item", "ts", "price"}, Types.STRING, Types.LONG, Types.DOUBLE);
    private static final TypeInformation<Row> TERM = Types.ROW_NAMED(
            new String[] {"id", "weight", "first_item", "second_item"},
            Types.STRING,
            Types.DOUBLE,
            Types.STRING,
            Types.STRING);

    private static final String SQL = """
            WITH latest AS (
              SELECT item, price
              FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY item ORDER BY arrival DESC) AS place FROM ticks)
              WHERE place = 1)
            SELECT id, SUM(weight * a.price * b.price) AS total
            FROM terms JOIN latest a ON a.item = first_item JOIN latest b ON b.item = second_item
            GROUP BY id
            """;

    private Peers() {}

    /** Reads, parses and discards. */
    static void read(StreamExecutionEnvironment env, Config config) {
        ticks(env, config, WatermarkStrategy.noWatermarks(), false).sinkTo(new DiscardingSink<>());
    }

    /** The exact value of every query in Flink SQL, tick by tick or in batches of 100 ms. */
    static void sql(StreamExecutionEnvironment env, Config config, boolean miniBatch) {
        StreamTableEnvironment tables = withTicks(env, config, miniBatch);
        tables.createTemporaryView("terms", env.fromData(terms(config.queries()), TERM));
        publish(tables, SQL, config);
    }

    /** Flink SQL with the view {@code ticks}. */
    static StreamTableEnvironment withTicks(StreamExecutionEnvironment env, Config config, boolean miniBatch) {
        StreamTableEnvironment tables = StreamTableEnvironment.create(env);
        if (miniBatch) {
            tables.getConfig().set("table.exec.mini-batch.enabled", "true");
            tables.getConfig().set("table.exec.mini-batch.allow-latency", "100ms");
            tables.getConfig().set("table.exec.mini-batch.size", "1000000");
        }
        tables.createTemporaryView(
                "ticks",
                ticks(env, config, WatermarkStrategy.noWatermarks(), true)
                        .map(tick -> Row.of(tick.item(), tick.ts(), tick.value()), TICK),
                Schema.newBuilder().columnByExpression("arrival", "PROCTIME()").build());
        return tables;
    }

    /** Writes the changes of a query for ids and values as results. */
    static void publish(StreamTableEnvironment tables, String query, Config config) {
        tables.toChangelogStream(tables.sqlQuery(query), Schema.derived(), ChangelogMode.upsert())
                .filter(row -> row.getKind() != RowKind.DELETE)
                .map(
                        row -> result(Objects.requireNonNull(row.getFieldAs(0)), 0, row.<Double>getFieldAs(1)),
                        TypeInformation.of(Outgoing.class))
                .sinkTo(Sinks.atLeastOnce(config, Topic.RESULTS));
    }

    static Outgoing result(String id, long ts, double value) {
        return new Outgoing(
                id, ResultJson.write(new Result(id, ts, Result.Status.OK, value, 0, null, false, null, Map.of())));
    }

    static DataStream<Tick> ticks(
            StreamExecutionEnvironment env, Config config, WatermarkStrategy<Tick> watermarks, boolean emit) {
        TICKS_READ.reset();
        KafkaSource<Tick> source = KafkaSource.<Tick>builder()
                .setProperties(Clients.consumerProperties(config.kafka(), Map.of()))
                .setTopics(Topic.TICKS.of(config.name()))
                .setDeserializer(new Parse(emit))
                .build();
        return env.fromSource(source, watermarks, "ticks");
    }

    private static List<Row> terms(List<Query> queries) {
        return queries.stream()
                .flatMap(query -> Term.of(query).stream()
                        .map(term -> Row.of(query.id(), term.weight(), term.first(), term.second())))
                .toList();
    }

    private record Parse(boolean emit) implements KafkaRecordDeserializationSchema<Tick> {
        private static final TickJson JSON = new TickJson();

        @Override
        public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Tick> out) {
            Tick tick = JSON.decode(record.key(), record.value(), record.timestamp(), Long.MAX_VALUE)
                    .get(0);
            TICKS_READ.increment();
            if (emit) {
                out.collect(tick);
            }
        }

        @Override
        public TypeInformation<Tick> getProducedType() {
            return TypeInformation.of(Tick.class);
        }
    }
}
