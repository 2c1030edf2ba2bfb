package io.polyband.it;

import static org.awaitility.Awaitility.await;

import io.polyband.config.Config;
import io.polyband.provision.Topics;
import io.polyband.topic.Clients;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.Topic;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;

/** What an operator, or time, may do to a job's topics. */
public record TopicAdmin(Config config) {
    private static final long END = -1;

    public void growTicks(int partitions) {
        perform(admin -> admin.createPartitions(
                        Map.of(Topic.TICKS.of(config.name()), NewPartitions.increaseTo(partitions)))
                .all());
    }

    public void remake(Topic topic, int partitions) {
        String name = topic.of(config.name());
        perform(admin -> admin.deleteTopics(List.of(name)).all());
        KafkaSettings kafka = config.kafka();
        KafkaSettings resized =
                new KafkaSettings(kafka.bootstrapServers(), kafka.properties(), kafka.delivery(), partitions, null);
        await().atMost(JobTopics.PATIENCE)
                .until(() -> Topics.ensure(resized, config.name(), topic).get(0).presence() == Topics.Presence.CREATED);
    }

    public void expireTicks(int partition) {
        delete(Topic.TICKS, partition, END);
    }

    public void delete(Topic topic, int partition, long beforeOffset) {
        TopicPartition name = new TopicPartition(topic.of(config.name()), partition);
        perform(admin -> admin.deleteRecords(Map.of(name, RecordsToDelete.beforeOffset(beforeOffset)))
                .all());
    }

    /** Deletes all that the queries topic holds, as compaction does in the end to a query and its tombstone. */
    public void expireQueries() {
        String name = Topic.QUERIES.of(config.name());
        AlterConfigOp deletable =
                new AlterConfigOp(new ConfigEntry("cleanup.policy", "compact,delete"), AlterConfigOp.OpType.SET);
        perform(admin -> admin.incrementalAlterConfigs(
                        Map.of(new ConfigResource(ConfigResource.Type.TOPIC, name), List.of(deletable)))
                .all());
        await().atMost(JobTopics.PATIENCE).ignoreExceptions().untilAsserted(() -> delete(Topic.QUERIES, 0, END));
    }

    /** Limits the job's readers of the queries topic to so many bytes a second, or with null no longer. */
    public void throttleQueries(Double bytes) {
        List<ClientQuotaAlteration> quotas = Stream.of("-0", "-start")
                .map(suffix -> new ClientQuotaAlteration(
                        new ClientQuotaEntity(
                                Map.of(ClientQuotaEntity.CLIENT_ID, Topic.QUERIES.of(config.name()) + suffix)),
                        List.of(new ClientQuotaAlteration.Op("consumer_byte_rate", bytes))))
                .toList();
        perform(admin -> admin.alterClientQuotas(quotas).all());
    }

    public String idOf(Topic topic) {
        String name = topic.of(config.name());
        return perform(admin -> admin.describeTopics(List.of(name)).allTopicNames())
                .get(name)
                .topicId()
                .toString();
    }

    private <T> T perform(Function<Admin, KafkaFuture<T>> action) {
        try (Admin admin = Clients.admin(config.kafka())) {
            return action.apply(admin).toCompletionStage().toCompletableFuture().join();
        }
    }
}
