package io.polyband.provision;

import static java.util.Objects.requireNonNull;

import io.polyband.topic.BrokerException;
import io.polyband.topic.Clients;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.Topic;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Asks the broker what a job may do, where the job can also do without. */
public final class Rights {
    private Rights() {}

    /** For each of a job's topics that exists, whether the job may write it. */
    public static Map<Topic, Boolean> writable(KafkaSettings kafka, String job) {
        try (Admin admin = Clients.admin(kafka)) {
            Creator broker = new Creator(kafka, admin);
            Set<String> existing = broker.await(admin.listTopics().names());
            Map<String, Topic> own = Stream.of(Topic.values())
                    .filter(topic -> existing.contains(topic.of(job)))
                    .collect(Collectors.toMap(topic -> topic.of(job), topic -> topic));
            return broker
                    .await(admin.describeTopics(
                                    own.keySet(), new DescribeTopicsOptions().includeAuthorizedOperations(true))
                            .allTopicNames())
                    .values()
                    .stream()
                    .collect(Collectors.toMap(
                            topic -> requireNonNull(own.get(topic.name())),
                            // Not every service tells.
                            topic -> topic.authorizedOperations() == null
                                    || topic.authorizedOperations().isEmpty()
                                    || topic.authorizedOperations().contains(AclOperation.WRITE)));
        }
    }

    /** Whether the broker tells which transactions are open on a topic. That takes Kafka 3.0, and the right to read it. */
    public static boolean seesTransactions(KafkaSettings kafka, String topic) {
        try (Admin admin = Clients.admin(kafka)) {
            Creator broker = new Creator(kafka, admin);
            broker.await(admin.describeProducers(broker.partitionsOf(topic)).all());
            return true;
        } catch (BrokerException e) {
            if (e.isCausedBy(AuthorizationException.class) || e.isCausedBy(UnsupportedVersionException.class)) {
                return false;
            }
            throw e;
        }
    }
}
