package io.polyband.it.platform;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.cli.embedded.EmbeddedKafka;
import io.polyband.config.Config;
import io.polyband.it.JobTopics;
import io.polyband.it.MarketFeed;
import io.polyband.it.Promise;
import io.polyband.it.RunningJob;
import io.polyband.it.SharedBroker;
import io.polyband.provision.Topics;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostedBrokerTest {
    /** As strict as the strictest services: it allows a topic no option but its clean-up policy. */
    public static final class Strict implements CreateTopicPolicy {
        @Override
        public void configure(Map<String, ?> options) {}

        @Override
        public void validate(RequestMetadata request) {
            if (!request.topic().startsWith("__")
                    && !Set.of("cleanup.policy").containsAll(request.configs().keySet())) {
                throw new PolicyViolationException("only cleanup.policy may be set");
            }
        }

        @Override
        public void close() {}
    }

    @Test
    void firstUseWorksWhereTopicsMayHaveNoOptionsAndRequestsNoFullMegabyte(@TempDir Path folder) throws Exception {
        Map<String, String> limits =
                Map.of("create.topic.policy.class.name", Strict.class.getName(), "socket.request.max.bytes", "1046528");
        try (EmbeddedKafka kafka = EmbeddedKafka.start(folder, 0, limits)) {
            Config config = SharedBroker.config(MarketFeed.CONFIG + "tables: [{id: t, topic: holdings, key: [k]}]")
                    .withBootstrapServers(kafka.address());
            try (JobTopics topics = new JobTopics(config);
                    RunningJob job = RunningJob.start(config);
                    MarketFeed feed = new MarketFeed(topics)) {
                topics.awaitProgress();
                feed.pause();

                Promise.assertKept(topics);
                assertThat(Topics.ensure(config))
                        .allMatch(topic -> topic.warnings().isEmpty());
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }
}
