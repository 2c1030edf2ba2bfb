package io.polyband.job.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.definition.Definition;
import io.polyband.definition.Definitions;
import io.polyband.feed.RecipeRecord;
import io.polyband.provision.Topics;
import io.polyband.topic.BrokerException;
import io.polyband.topic.Clients;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the sources what to compute, once in each run. It keeps trying on a thread of its own. */
final class RecipeNotice implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RecipeNotice.class);
    private static final Duration PAUSE = Duration.ofSeconds(5);

    private final Thread thread;

    RecipeNotice(KafkaSettings kafka, String job, List<Definition> definitions) {
        RecipeRecord record = new RecipeRecord(new Definitions(definitions).recipes(), System.currentTimeMillis());
        thread = new Thread(() -> insist(kafka, job, record), "polyband-definitions");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private static void insist(KafkaSettings kafka, String job, RecipeRecord record) {
        boolean matters = !record.recipes().all().isEmpty();
        try {
            for (boolean warned = false; ; warned = true) {
                try {
                    if (matters) {
                        Topics.ensure(kafka, job, Topic.SOURCE_FORMULAS);
                    }
                    if (Topics.exists(kafka, job, Topic.SOURCE_FORMULAS)) {
                        write(kafka, job, record);
                        return;
                    }
                    if (!matters) {
                        return;
                    }
                    warn(warned, Topic.SOURCE_FORMULAS.of(job) + " is missing");
                } catch (BrokerException | KafkaException | ExecutionException e) {
                    warn(warned, e.toString());
                }
                Thread.sleep(PAUSE.toMillis());
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private static void write(KafkaSettings kafka, String job, RecipeRecord record)
            throws InterruptedException, ExecutionException {
        Producer<byte[], byte[]> producer = Clients.producer(kafka, Clients.LARGE_RECORDS);
        try {
            producer.send(new ProducerRecord<>(
                            Topic.SOURCE_FORMULAS.of(job), RecipeRecord.KEY.getBytes(UTF_8), record.toJson()))
                    .get();
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    private static void warn(boolean warned, String reason) {
        if (!warned && !Thread.currentThread().isInterrupted()) {
            LOG.warn("Cannot tell the sources what to compute, and will try again: {}", reason);
        }
    }
}
