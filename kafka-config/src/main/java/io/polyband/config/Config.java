package io.polyband.config;

import io.polyband.band.BandSettings;
import io.polyband.config.view.ViewSettings;
import io.polyband.definition.Definition;
import io.polyband.definition.Definitions;
import io.polyband.query.Query;
import io.polyband.topic.KafkaSettings;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * A checked configuration with all defaults filled in. {@link ConfigFile} makes one.
 *
 * @param name the prefix of topics, consumer groups and transactional ids
 * @param flink Flink's own options, which may hold secrets
 */
public record Config(
        String name,
        KafkaSettings kafka,
        Map<String, String> flink,
        TickSettings ticks,
        ResultSettings results,
        BandSettings bands,
        List<Definition> definitions,
        List<TableSettings> tables,
        List<Query> queries,
        List<ViewSettings> views)
        implements Serializable {

    public Config {
        flink = Map.copyOf(flink);
        definitions = List.copyOf(definitions);
        tables = List.copyOf(tables);
        queries = List.copyOf(queries);
        views = List.copyOf(views);
    }

    /** The same configuration on another broker, such as an embedded one. */
    public Config withBootstrapServers(String servers) {
        return new Config(
                name,
                kafka.withBootstrapServers(servers),
                flink,
                ticks,
                results,
                bands,
                definitions,
                tables,
                queries,
                views);
    }

    /** The same configuration under another policy. */
    public Config withBands(BandSettings other) {
        return new Config(name, kafka, flink, ticks, results, other, definitions, tables, queries, views);
    }

    /** The same configuration with other queries. */
    public Config withQueries(List<Query> others) {
        return new Config(name, kafka, flink, ticks, results, bands, definitions, tables, others, views);
    }

    /** The same configuration with other definitions. Its queries stay as they were checked. */
    public Config withDefinitions(List<Definition> others) {
        return new Config(name, kafka, flink, ticks, results, bands, others, tables, queries, views);
    }

    /** The same configuration with other tables. */
    public Config withTables(List<TableSettings> others) {
        return new Config(name, kafka, flink, ticks, results, bands, definitions, others, queries, views);
    }

    /** What a live query may refer to. It is made anew; callers keep it. */
    public Vocabulary vocabulary() {
        return new Vocabulary(new Definitions(definitions), tables);
    }

    /** Shows the keys of Flink's options, but not their values. */
    @Override
    public String toString() {
        return "Config[name=%s, kafka=%s, flink=%s, ticks=%s, results=%s, bands=%s, %d queries, views=%s]"
                .formatted(name, kafka, flink.keySet(), ticks, results, bands, queries.size(), views);
    }
}
