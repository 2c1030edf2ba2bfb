package io.polyband.topic;

import io.polyband.input.BadInputException;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Makes Kafka clients. The user's {@code kafka.properties} win over the defaults here and over a caller's. */
public final class Clients {
    private static final String PATIENCE_MS = "15000";

    /** Some services drop a connection whose request is above 1,046,528 bytes. */
    private static final int MAX_REQUEST_BYTES = 1_040_000;

    /** For a producer of queries or definitions, which may be larger than any other record. */
    public static final Map<String, String> LARGE_RECORDS =
            Map.of(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Integer.toString(Topic.MAX_QUERY_BYTES));

    private Clients() {}

    public static Properties consumerProperties(KafkaSettings kafka, Map<String, String> defaults) {
        Properties properties = new Properties();
        properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false");
        properties.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, "10000");
        properties.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, "-1");
        complete(properties, kafka, defaults);
        // The user's group is the job's. A client that shared it would need its rights, or would join it.
        properties.compute(
                ConsumerConfig.GROUP_ID_CONFIG, (key, users) -> defaults.get(ConsumerConfig.GROUP_ID_CONFIG));
        // Where to read is not the user's choice: another setting would skip records in silence.
        properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        properties.put(
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                defaults.getOrDefault(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest"));
        return properties;
    }

    public static Properties producerProperties(KafkaSettings kafka, Map<String, String> defaults) {
        Properties properties = new Properties();
        properties.put(ProducerConfig.BATCH_SIZE_CONFIG, Integer.toString(256 << 10));
        properties.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Integer.toString(MAX_REQUEST_BYTES));
        return complete(properties, kafka, defaults);
    }

    public static Consumer<byte[], byte[]> consumer(KafkaSettings kafka, Map<String, String> defaults) {
        Properties properties = consumerProperties(kafka, defaults);
        properties.putIfAbsent(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, PATIENCE_MS);
        return made(
                kafka, () -> new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    }

    public static Producer<byte[], byte[]> producer(KafkaSettings kafka, Map<String, String> defaults) {
        Properties properties = producerProperties(kafka, defaults);
        return made(kafka, () -> new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer()));
    }

    public static Admin admin(KafkaSettings kafka) {
        Map<String, String> defaults = kafka.properties().containsKey(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG)
                ? Map.of()
                : Map.of(
                        CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, PATIENCE_MS,
                        CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, PATIENCE_MS);
        Properties properties = complete(new Properties(), kafka, defaults);
        return made(kafka, () -> Admin.create(properties));
    }

    /** The configured servers, or an error that says how to give them. */
    public static String servers(KafkaSettings kafka) {
        String servers = kafka.bootstrapServers();
        if (servers == null) {
            throw new BadInputException("no broker is configured: set kafka.bootstrap-servers");
        }
        return servers;
    }

    private static Properties complete(Properties properties, KafkaSettings kafka, Map<String, String> defaults) {
        properties.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, "false");
        properties.putAll(defaults);
        properties.putAll(kafka.properties());
        properties.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, servers(kafka));
        return properties;
    }

    /** Kafka's own message is passed on only for a bad option: of a bad login, it may quote the password. */
    @SuppressWarnings("UnusedException") // For the same reason, the cause must not reach a log.
    private static <T> T made(KafkaSettings kafka, Supplier<T> constructor) {
        try {
            return constructor.get();
        } catch (KafkaException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            for (Throwable deeper = cause; deeper != null; deeper = deeper.getCause()) {
                cause = deeper instanceof ConfigException || deeper instanceof ClassNotFoundException ? deeper : cause;
            }
            if (cause instanceof ConfigException
                    && String.valueOf(cause.getMessage()).startsWith("No resolvable bootstrap urls")) {
                // A name may come and go with its broker, as in Kubernetes.
                throw new BrokerException(kafka, new UnknownHostException());
            }
            throw new BadInputException("a Kafka client cannot be made from the kafka section: " + inSafeWords(cause));
        }
    }

    private static String inSafeWords(Throwable cause) {
        if (cause instanceof ConfigException) {
            return String.valueOf(cause.getMessage());
        }
        return cause instanceof ClassNotFoundException
                ? "the class " + cause.getMessage() + " is missing"
                : "check the sasl and ssl options under kafka.properties ("
                        + cause.getClass().getSimpleName() + ")";
    }
}
