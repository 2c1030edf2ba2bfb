package io.polyband.benchmark.speed;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.config.Config;
import io.polyband.feed.Json;
import io.polyband.topic.Clients;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Every account's value in Flink SQL: the latest price and the latest position by key, joined and summed in batches of 100 ms. */
final class SqlBook {
    private static final TypeInformation<Row> POSITION =
            Types.ROW_NAMED(new String[] {"account", "symbol", "quantity"}, Types.STRING, Types.STRING, Types.DOUBLE);

    private static final String SQL = """
            WITH prices AS (
              SELECT item, price
              FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY item ORDER BY arrival DESC) AS place FROM ticks)
              WHERE place = 1),
            positions AS (
              SELECT account, symbol, quantity
              FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY account, symbol ORDER BY arrival DESC) AS place FROM trades)
              WHERE place = 1)
            SELECT account, SUM(quantity * price) AS total FROM positions JOIN prices ON item = symbol GROUP BY account
            """;

    private SqlBook() {}

    static void build(StreamExecutionEnvironment env, Config config) {
        StreamTableEnvironment tables = Peers.withTicks(env, config, true);
        KafkaSource<Row> trades = KafkaSource.<Row>builder()
                .setProperties(Clients.consumerProperties(config.kafka(), Map.of()))
                .setTopics(config.tables().get(0).topic())
                .setDeserializer(new Parse())
                .build();
        tables.createTemporaryView(
                "trades",
                env.fromSource(trades, WatermarkStrategy.noWatermarks(), "trades"),
                Schema.newBuilder().columnByExpression("arrival", "PROCTIME()").build());
        Peers.publish(tables, SQL, config);
    }

    private record Parse() implements KafkaRecordDeserializationSchema<Row> {
        @Override
        public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Row> out) {
            JsonNode row = Json.tree(record.value());
            out.collect(Row.of(
                    row.path("account").asText(),
                    row.path("symbol").asText(),
                    row.path("quantity").asDouble()));
        }

        @Override
        public TypeInformation<Row> getProducedType() {
            return POSITION;
        }
    }
}
