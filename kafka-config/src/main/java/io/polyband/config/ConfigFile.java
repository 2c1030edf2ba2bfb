package io.polyband.config;

import io.polyband.config.view.ViewsSection;
import io.polyband.config.yaml.ConfigText;
import io.polyband.config.yaml.Document;
import io.polyband.config.yaml.Mapping;
import io.polyband.input.BadInputException;
import io.polyband.query.Query;
import io.polyband.topic.KafkaSettings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Reads and checks a configuration. Every mistake is a {@link BadInputException} that names its file and line. */
public final class ConfigFile {

    private static final String DEFAULT_NAME = "polyband";

    /** The sections whose keys have dots of their own. */
    private static final Set<String> OPEN_SECTIONS =
            Set.of("flink", "kafka.properties", "ticks.stale-after", "ticks.sessions", "definitions");

    private ConfigFile() {}

    /** Reads a file under this process's environment. Each override has the form {@code a.b=c}; later ones win. */
    public static Config read(Path file, List<String> overrides) {
        return read(file, overrides, System.getenv());
    }

    /** Reads a file under the given environment. */
    public static Config read(Path file, List<String> overrides, Map<String, String> environment) {
        return read(
                rootOf(Document.ofYaml(ConfigText.of(file), file.toString(), environment), overrides), folderOf(file));
    }

    /** Reads the one section of a file that is no part of its {@link Config}. */
    public static GatewaySettings readGateway(Path file, List<String> overrides) {
        return GatewaySection.read(
                rootOf(Document.ofYaml(ConfigText.of(file), file.toString(), System.getenv()), overrides),
                folderOf(file));
    }

    /** Reads YAML that is not in a file, under this process's environment. {@code "queries: []"} gives the defaults. */
    public static Config parse(String yaml, List<String> overrides) {
        return read(rootOf(Document.ofYaml(yaml, "configuration", System.getenv()), overrides), Path.of(""));
    }

    private static Path folderOf(Path file) {
        return Objects.requireNonNullElse(file.getParent(), Path.of(""));
    }

    private static Mapping rootOf(Document written, List<String> overrides) {
        Document document = written;
        for (String override : overrides) {
            document = document.with(override, OPEN_SECTIONS);
        }
        return document.root()
                .mapping(
                        "name",
                        "kafka",
                        "flink",
                        "ticks",
                        "results",
                        "alerts",
                        "bands",
                        "definitions",
                        "tables",
                        "queries",
                        "views",
                        "gateway");
    }

    private static Config read(Mapping root, Path folder) {
        String name =
                root.get("name").map(value -> value.as(TopicNames::prefix)).orElse(DEFAULT_NAME);
        KafkaSettings kafka = KafkaSection.read(root);
        TickSettings ticks = TicksSection.read(root, name, folder);
        Vocabulary vocabulary =
                new Vocabulary(DefinitionsSection.read(root), TablesSection.read(root, name, ticks, folder));
        Map<String, List<TableSettings.Use>> uses = new HashMap<>();
        List<Query> queries = QueriesSection.read(root, vocabulary, uses);
        Config config = new Config(
                name,
                kafka,
                root.get("flink").map(value -> Options.read(value, ";")).orElse(Map.of()),
                ticks,
                ResultsSection.read(root),
                BandsSection.read(root),
                vocabulary.definitions().written(),
                vocabulary.tables().stream()
                        .map(table -> table.with(uses.getOrDefault(table.id(), List.of())))
                        .toList(),
                queries,
                ViewsSection.read(root, TopicNames::topic, folder));
        if (!root.has("queries") && !root.has("views")) {
            throw root.error("there are no 'queries' and no 'views'; write 'queries: []' to add them all later");
        }
        return config;
    }
}
