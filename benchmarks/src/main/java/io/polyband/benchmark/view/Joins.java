package io.polyband.benchmark.view;

import io.polyband.benchmark.speed.Broker;
import io.polyband.benchmark.speed.Peers;
import io.polyband.benchmark.speed.Run;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.job.view.ViewPipeline;
import io.polyband.provision.Topics;
import io.polyband.topic.Clients;
import io.polyband.view.lookup.LocalPostgres;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** The two jobs that add a customer's tier to each order. They read the same topic, and write the same keyed records. */
final class Joins {
    static final Duration SLIDE = Duration.ofSeconds(1);

    private Joins() {}

    /** Flink SQL's look-up join, with the JDBC connector's cache. */
    static Run sql(String broker, String from, String to, Customers table, Duration timeToLive, int details)
            throws InterruptedException, ExecutionException {
        Config config = Broker.withOptions(Broker.config(broker, "sql", List.of()), Peers.OPTIONS);
        String kafka =
                "'connector' = 'kafka', 'properties.bootstrap.servers' = '" + broker + "', 'value.format' = 'json'";
        // It gets the producer's settings that Polyband has.
        String producer = Clients.producerProperties(config.kafka(), Map.of()).entrySet().stream()
                .filter(setting -> setting.getKey().toString().matches("linger.ms|batch.size|compression.type"))
                .map(setting -> ", 'properties." + setting.getKey() + "' = '" + setting.getValue() + "'")
                .collect(Collectors.joining());
        String columns = "customer STRING, ts BIGINT, amount INT"
                + IntStream.range(0, details)
                        .mapToObj(detail -> ", detail" + detail + " STRING")
                        .collect(Collectors.joining());
        Topics.ensure(config);
        return new Run(config, env -> {
            StreamTableEnvironment tables = StreamTableEnvironment.create(env);
            tables.executeSql("""
                    CREATE TABLE orders (%s, arrival AS PROCTIME())
                    WITH (%s, 'topic' = '%s', 'scan.startup.mode' = 'earliest-offset')""".formatted(columns, kafka, from));
            tables.executeSql(
                    """
                    CREATE TABLE customers (id STRING, tier INT, PRIMARY KEY (id) NOT ENFORCED)
                    WITH ('connector' = 'jdbc', 'url' = '%s', 'username' = '%s', 'password' = '%s', 'table-name' = 'customers',
                      'lookup.cache' = 'PARTIAL', 'lookup.partial-cache.expire-after-write' = '%d ms')""".formatted(table.url(), LocalPostgres.USER, LocalPostgres.PASSWORD, timeToLive.toMillis()));
            tables.executeSql("""
                    CREATE TABLE enriched (%s, tier INT)
                    WITH (%s, 'topic' = '%s', 'key.format' = 'raw', 'key.fields' = 'customer'%s)""".formatted(columns, kafka, to, producer));
            tables.createStatementSet()
                    .addInsertSql("""
                    INSERT INTO enriched SELECT %s, tier
                    FROM orders o LEFT JOIN customers FOR SYSTEM_TIME AS OF o.arrival c ON o.customer = c.id""".formatted(columns.replaceAll(" [A-Z]+", "")))
                    .attachAsDataStream();
        });
    }

    /** A view with Polyband's defaults, RocksDB among them. */
    static Run view(String broker, String from, String to, Customers table, long budget)
            throws InterruptedException, ExecutionException {
        Config config = ConfigFile.parse(
                """
                name: view
                kafka: {bootstrap-servers: "%s"}
                flink: {parallelism.default: 2, execution.checkpointing.interval: 5s, restart-strategy.type: none}
                views:
                  - id: tiers
                    events: {topic: %s, key: /customer, ts: /ts, lateness: 100ms}
                    window: {size: %dms}
                    on-miss: {wait: 2s}
                    budget: %d
                    preload: select id, tier from customers
                    output: {topic: %s, merge: true}
                    lookup:
                      jdbc: {url: "%s", user: %s, password: %s, query: "select tier from customers where id = ?"}
                """.formatted(
                                broker,
                                from,
                                SLIDE.toMillis(),
                                budget,
                                to,
                                table.url(),
                                LocalPostgres.USER,
                                LocalPostgres.PASSWORD),
                List.of());
        Topics.ensure(config);
        return new Run(config, env -> ViewPipeline.attach(env, config));
    }
}
