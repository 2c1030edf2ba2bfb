package io.polyband.config;

import io.polyband.config.yaml.Mapping;
import io.polyband.config.yaml.YamlValue;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.KafkaSettings.Delivery;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the {@code kafka} section. */
final class KafkaSection {
    private static final int DEFAULT_PARTITIONS = 4;
    private static final int MAX_PARTITIONS = 10_000;
    private static final int MAX_PORT = 65_535;
    private static final Pattern SERVER = Pattern.compile("(?:[\\w-]+://)?[\\w.%:\\[\\]-]+:(\\d{1,5})");

    private KafkaSection() {}

    static KafkaSettings read(Mapping root) {
        Mapping kafka = root.section(
                "kafka", "bootstrap-servers", "properties", "delivery", "partitions", "replication-factor");
        Map<String, String> properties =
                kafka.get("properties").map(value -> Options.read(value, ",")).orElse(Map.of());
        if (properties.containsKey("bootstrap.servers")) {
            throw kafka.require("properties").error("give the brokers as kafka.bootstrap-servers instead");
        }
        return new KafkaSettings(
                kafka.get("bootstrap-servers").map(KafkaSection::servers).orElse(null),
                properties,
                kafka.choice("delivery", Delivery.AT_LEAST_ONCE),
                kafka.get("partitions")
                        .map(value -> value.integer(1, MAX_PARTITIONS))
                        .orElse(DEFAULT_PARTITIONS),
                kafka.get("replication-factor")
                        .map(value -> (short) value.integer(1, Short.MAX_VALUE))
                        .orElse(null));
    }

    /** The error does not quote the text, since a mistaken address may hold a password. */
    private static String servers(YamlValue value) {
        List<String> servers = value.oneOrMore().stream()
                .flatMap(element -> Pattern.compile(",").splitAsStream(element.text()))
                .map(String::strip)
                .toList();
        if (servers.isEmpty() || !servers.stream().allMatch(KafkaSection::isServer)) {
            throw value.error("expected host:port, or several with commas between them");
        }
        return String.join(",", servers);
    }

    private static boolean isServer(String text) {
        Matcher server = SERVER.matcher(text);
        return server.matches() && Integer.parseInt(server.group(1)) <= MAX_PORT;
    }
}
