package io.polyband.provision;

import io.polyband.config.Config;
import io.polyband.config.SourceSettings;
import io.polyband.config.TableSettings;
import io.polyband.config.view.EventSettings;
import io.polyband.config.view.ViewSettings;
import io.polyband.definition.Definition;
import io.polyband.input.BadInputException;
import io.polyband.topic.BrokerException;
import io.polyband.topic.Clients;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Creates the topics that are missing, and checks the others. It never changes a topic that exists. */
public final class Topics {
    private static final Duration TABLE_HISTORY = Duration.ofDays(7);

    /** What was found of one topic. */
    public record Outcome(String topic, Presence presence, List<String> warnings) {}

    /** Whether a topic is there. Only one that a job can do without may stay missing. */
    public enum Presence {
        EXISTS,
        CREATED,
        MISSING
    }

    private final KafkaSettings kafka;
    private final String job;
    private final Admin admin;
    private final Creator creator;

    private Topics(KafkaSettings kafka, String job, Admin admin) {
        this.kafka = kafka;
        this.job = job;
        this.admin = admin;
        creator = new Creator(kafka, admin);
    }

    /** Makes sure of all that a job needs, the existing topics that it reads included. */
    public static List<Outcome> ensure(Config config) {
        try (Admin admin = Clients.admin(config.kafka())) {
            Topics topics = new Topics(config.kafka(), config.name(), admin);
            Set<Topic> wanted = EnumSet.complementOf(EnumSet.of(Topic.MESSAGES, Topic.GATEWAY_CHANNELS));
            wanted.removeIf(topic -> topic == Topic.LATEST && !config.results().latest());
            boolean posts = config.results().webhook() != null;
            List<Outcome> outcomes =
                    topics.ensure(wanted, topic -> topic.isOptional() && !(topic == Topic.ALERTS && posts));
            topics.createTables(
                    config.tables().stream().filter(table -> table.source() instanceof TableSettings.Polled));
            outcomes.addAll(topics.ensureOutputs(config));
            topics.require(inputs(config));
            if (config.definitions().stream().noneMatch(Definition::atSource)) {
                // Its absence is then nothing to warn of.
                outcomes.removeIf(outcome -> outcome.presence() == Presence.MISSING
                        && outcome.topic().equals(Topic.SOURCE_FORMULAS.of(config.name())));
            }
            return outcomes;
        }
    }

    /** Creates the topics that a job reads but does not own. For an embedded broker, where no one else could have. */
    public static void createInputs(Config config) {
        try (Admin admin = Clients.admin(config.kafka())) {
            Topics topics = new Topics(config.kafka(), config.name(), admin);
            topics.createTables(config.tables().stream());
            Optional<Integer> partitions = Optional.of(config.kafka().partitions());
            topics.creator.create(inputs(config).stream()
                    .map(name -> new NewTopic(name, partitions, Optional.empty()))
                    .toList());
        }
    }

    /** Creates a table's topic if it is missing. */
    public static void ensure(Config config, TableSettings table) {
        try (Admin admin = Clients.admin(config.kafka())) {
            new Topics(config.kafka(), config.name(), admin).createTables(Stream.of(table));
        }
    }

    /** Makes sure of some of a job's topics. */
    public static List<Outcome> ensure(KafkaSettings kafka, String job, Topic... wanted) {
        try (Admin admin = Clients.admin(kafka)) {
            return new Topics(kafka, job, admin).ensure(List.of(wanted), Topic::isOptional);
        }
    }

    /** Whether one of a job's topics exists, and may be seen. */
    public static boolean exists(KafkaSettings kafka, String job, Topic topic) {
        try (Admin admin = Clients.admin(kafka)) {
            return new Topics(kafka, job, admin)
                    .await(admin.listTopics().names())
                    .contains(topic.of(job));
        }
    }

    /** The topics that views have to themselves. */
    private List<Outcome> ensureOutputs(Config config) {
        List<String> wanted = config.views().stream()
                .flatMap(view -> Stream.ofNullable(view.output()))
                .map(ViewSettings.Output::topic)
                .distinct()
                .toList();
        Set<String> existing =
                wanted.isEmpty() ? Set.of() : await(admin.listTopics().names());
        creator.create(wanted.stream()
                .filter(name -> !existing.contains(name))
                .map(name -> new NewTopic(
                        name, Optional.of(kafka.partitions()), Optional.ofNullable(kafka.replicationFactor())))
                .toList());
        return wanted.stream()
                .map(name -> new Outcome(name, existing.contains(name) ? Presence.EXISTS : Presence.CREATED, List.of()))
                .toList();
    }

    private static List<String> inputs(Config config) {
        List<String> own =
                Stream.of(Topic.values()).map(topic -> topic.of(config.name())).toList();
        Stream<String> events = config.views().stream()
                .flatMap(view -> Stream.ofNullable(view.events()))
                .map(EventSettings::topic);
        Stream<String> tables = config.tables().stream().flatMap(table -> Stream.ofNullable(table.topic()));
        return Stream.concat(
                        config.ticks().sources().stream().map(SourceSettings::topic), Stream.concat(events, tables))
                .filter(topic -> !own.contains(topic))
                .distinct()
                .toList();
    }

    /** With one partition a whole load takes effect at once. Old versions stay for a week, for restores and audits. */
    private void createTables(Stream<TableSettings> tables) {
        List<String> missing = new ArrayList<>(
                tables.flatMap(table -> Stream.ofNullable(table.topic())).toList());
        if (!missing.isEmpty()) {
            missing.removeAll(await(admin.listTopics().names()));
            Map<String, String> options = Map.of(
                    TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT,
                    TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG, Long.toString(TABLE_HISTORY.toMillis()),
                    TopicConfig.DELETE_RETENTION_MS_CONFIG, Long.toString(TABLE_HISTORY.toMillis()));
            creator.create(missing.stream()
                    .map(name -> new NewTopic(name, Optional.of(1), Optional.ofNullable(kafka.replicationFactor()))
                            .configs(options))
                    .toList());
        }
    }

    private List<Outcome> ensure(Collection<Topic> wanted, Predicate<Topic> dispensable) {
        Set<String> existing = await(admin.listTopics().names());
        Map<String, BooleanSupplier> creating = creator.start(wanted.stream()
                .filter(topic -> !existing.contains(topic.of(job)))
                .map(topic -> topic.definition(job, kafka))
                .toList());
        List<Outcome> outcomes = new ArrayList<>();
        for (Topic topic : wanted) {
            String name = topic.of(job);
            BooleanSupplier creation = creating.get(name);
            try {
                outcomes.add(
                        creation != null && creation.getAsBoolean()
                                ? new Outcome(name, Presence.CREATED, List.of())
                                : new Outcome(name, Presence.EXISTS, warnings(topic)));
            } catch (BrokerException e) {
                if (!dispensable.test(topic)) {
                    throw e.about("The topic " + name + " cannot be created. ");
                }
                String warning = name + " cannot be created, so a job that starts without it writes nothing there. ";
                outcomes.add(new Outcome(name, Presence.MISSING, List.of(warning + e.getMessage())));
            }
        }
        return outcomes;
    }

    private List<String> warnings(Topic topic) {
        if (!topic.isCompacted()) {
            return List.of();
        }
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.of(job));
        try {
            return await(admin.describeConfigs(List.of(resource)).all()).values().stream()
                    // A service may leave the option out.
                    .flatMap(config -> Stream.ofNullable(config.get(TopicConfig.CLEANUP_POLICY_CONFIG)))
                    .flatMap(entry -> Stream.ofNullable(entry.value()))
                    .filter(policy -> !policy.equals(TopicConfig.CLEANUP_POLICY_COMPACT))
                    .map(policy -> topic.of(job) + " has cleanup.policy=" + policy
                            + ", so it will lose records that still count; set cleanup.policy=compact")
                    .toList();
        } catch (BrokerException e) {
            if (e.isCausedBy(AuthorizationException.class) || e.isCausedBy(UnsupportedVersionException.class)) {
                return List.of("not allowed to check that " + topic.of(job) + " is compacted");
            }
            throw e;
        }
    }

    private void require(List<String> sources) {
        Set<String> existing =
                sources.isEmpty() ? Set.of() : await(admin.listTopics().names());
        for (String source : sources) {
            if (!existing.contains(source)) {
                throw new BadInputException("the configuration reads the topic '" + source + "', which does not exist");
            }
        }
    }

    private <T> T await(Future<T> answer) {
        return creator.await(answer);
    }
}
