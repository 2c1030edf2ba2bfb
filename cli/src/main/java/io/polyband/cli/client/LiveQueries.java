package io.polyband.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.config.Config;
import io.polyband.config.QueryJson;
import io.polyband.config.Vocabulary;
import io.polyband.input.BadInputException;
import io.polyband.provision.Topics;
import io.polyband.query.Query;
import io.polyband.topic.BrokerException;
import io.polyband.topic.Clients;
import io.polyband.topic.Follower;
import io.polyband.topic.Topic;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A job's queries topic. */
final class LiveQueries {
    private static final Logger LOG = LoggerFactory.getLogger(LiveQueries.class);

    private final Config config;
    private final String topic;

    LiveQueries(Config config) {
        this.config = config;
        topic = Topic.QUERIES.of(config.name());
        Topics.ensure(config.kafka(), config.name(), Topic.QUERIES);
    }

    /** Refuses an id that the topic cannot change. */
    static void requireNotInFile(Config config, String id) {
        if (config.queries().stream().anyMatch(query -> query.id().equals(id))) {
            throw new BadInputException("the query '" + id + "' belongs to the configuration file; change it there");
        }
    }

    /** The queries in force, by id, as the job reads them. */
    Map<String, Query> read() {
        Map<String, Query> queries = new LinkedHashMap<>();
        Vocabulary vocabulary = config.vocabulary();
        for (ConsumerRecord<byte[], byte[]> record : Follower.readAll(config.kafka(), topic)) {
            if (record.key() != null) {
                String id = new String(record.key(), UTF_8);
                try {
                    queries.compute(
                            id,
                            (key, old) ->
                                    record.value() == null ? null : QueryJson.read(id, record.value(), vocabulary));
                } catch (BadInputException e) {
                    LOG.debug("Offset {} is a dead letter", record.offset(), e);
                }
            }
        }
        config.queries().forEach(query -> queries.remove(query.id()));
        return queries;
    }

    /** Writes a query, or a tombstone for null. */
    void write(String id, @Nullable Query query) throws InterruptedException {
        try (Producer<byte[], byte[]> producer = Clients.producer(config.kafka(), Clients.LARGE_RECORDS)) {
            producer.send(new ProducerRecord<>(
                            topic, id.getBytes(UTF_8), query == null ? null : QueryJson.write(query)))
                    .get();
        } catch (ExecutionException e) {
            throw new BrokerException(config.kafka(), e.getCause() == null ? e : e.getCause());
        }
    }
}
