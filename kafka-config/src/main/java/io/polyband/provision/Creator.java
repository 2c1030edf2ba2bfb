package io.polyband.provision;

import static java.util.Objects.requireNonNull;

import io.polyband.topic.BrokerException;
import io.polyband.topic.KafkaSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.utils.Utils;

/** Creates topics with as many of their options as the broker allows, and waits until they take records. */
record Creator(KafkaSettings kafka, Admin admin) {
    private static final int LEADER_ATTEMPTS = 300;
    private static final long LEADER_RETRY_MS = 50;

    /** Hosted services forbid some options, or demand other values. These go first, as they matter least. */
    private static final List<Set<String>> DISPENSABLE = List.of(
            Set.of(TopicConfig.SEGMENT_BYTES_CONFIG),
            Set.of(TopicConfig.MAX_MESSAGE_BYTES_CONFIG),
            Set.of(
                    TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG,
                    TopicConfig.DELETE_RETENTION_MS_CONFIG,
                    TopicConfig.RETENTION_MS_CONFIG));

    /** Starts to create topics. Each supplier waits for one, tells whether it is new, or throws a {@link BrokerException}. */
    Map<String, BooleanSupplier> start(List<NewTopic> topics) {
        Map<String, KafkaFuture<Void>> answers = admin.createTopics(topics).values();
        return topics.stream().collect(Collectors.toMap(NewTopic::name, topic -> () -> {
            boolean created = finish(topic, requireNonNull(answers.get(topic.name())), 0);
            awaitLeaders(topic.name());
            return created;
        }));
    }

    void create(List<NewTopic> topics) {
        for (BooleanSupplier creation : start(topics).values()) {
            boolean unused = creation.getAsBoolean();
        }
    }

    <T> T await(Future<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw new BrokerException(kafka, e.getCause() == null ? e : e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BrokerException(kafka, e);
        }
    }

    private boolean finish(NewTopic topic, Future<Void> answer, int dropped) {
        try {
            await(answer);
            return true;
        } catch (BrokerException e) {
            if (e.isCausedBy(TopicExistsException.class)) {
                return false;
            }
            boolean overOptions = e.isCausedBy(PolicyViolationException.class)
                    || e.isCausedBy(InvalidRequestException.class)
                    || (e.isCausedBy(InvalidConfigurationException.class)
                            && !e.isCausedBy(AuthorizationException.class));
            Map<String, String> options = new HashMap<>(Objects.requireNonNullElse(topic.configs(), Map.of()));
            for (int step = dropped; overOptions && step < DISPENSABLE.size(); step++) {
                if (options.keySet().removeAll(DISPENSABLE.get(step))) {
                    return finish(
                            topic,
                            admin.createTopics(List.of(topic.configs(options))).all(),
                            step + 1);
                }
            }
            throw e;
        }
    }

    /** A producer whose first batch is refused for lack of a leader, and whose second is accepted, can never write the first. */
    private void awaitLeaders(String topic) {
        for (int attempt = 1; ; attempt++) {
            try {
                await(admin.listOffsets(partitionsOf(topic).stream()
                                .collect(Collectors.toMap(partition -> partition, partition -> OffsetSpec.latest())))
                        .all());
                return;
            } catch (BrokerException e) {
                if (!e.isCausedBy(UnknownTopicOrPartitionException.class) || attempt == LEADER_ATTEMPTS) {
                    throw e;
                }
                Utils.sleep(LEADER_RETRY_MS);
            }
        }
    }

    List<TopicPartition> partitionsOf(String topic) {
        return await(admin.describeTopics(List.of(topic)).allTopicNames()).values().stream()
                .flatMap(description -> description.partitions().stream())
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
    }
}
