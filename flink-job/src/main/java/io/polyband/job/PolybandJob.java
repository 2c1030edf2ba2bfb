package io.polyband.job;

import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.config.SourceSettings;
import io.polyband.config.TableSettings;
import io.polyband.config.view.EventSettings;
import io.polyband.input.BadInputException;
import io.polyband.job.table.TableFiles;
import io.polyband.job.view.ViewPipeline;
import io.polyband.provision.Topics;
import io.polyband.query.QueryWarnings;
import io.polyband.schema.RecordTrees;
import io.polyband.solver.Policies;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** What {@code flink run polyband-job.jar CONFIG [--set KEY=VALUE]...} starts. */
public final class PolybandJob {

    private static final String SET = "--set";

    private PolybandJob() {}

    public static void main(String[] args) throws Exception {
        Config config = TableFiles.load(readConfig(args), row -> System.err.println("warning: " + row));
        check(config);
        QueryWarnings.in(config.queries()).forEach(slip -> System.err.println("warning: " + slip));
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        env.configure(JobOptions.of(
                config, Configuration.fromMap(env.getConfiguration().toMap())));
        Topics.ensure(config)
                .forEach(topic -> topic.warnings().forEach(warning -> System.err.println("warning: " + warning)));
        Topology.build(env, config, false);
        env.execute();
    }

    /** Refuses a configuration that reads well but cannot run. It starts nothing, and needs no broker. */
    public static void check(Config config) {
        Policies.check(config.bands(), config.queries());
        JobOptions.of(config, new Configuration());
        ViewPipeline.check(config);
        Stream.of(
                        config.ticks().sources().stream().map(SourceSettings::rules),
                        config.tables().stream().map(TableSettings::rules),
                        config.views().stream()
                                .flatMap(view -> Stream.ofNullable(view.events()))
                                .map(EventSettings::rules))
                .flatMap(rules -> rules)
                .forEach(rules -> RecordTrees.check(rules.format()));
    }

    private static Config readConfig(String[] args) {
        List<String> files = new ArrayList<>();
        List<String> overrides = new ArrayList<>();
        for (int index = 0; index < args.length; index++) {
            if (args[index].equals(SET) && index + 1 < args.length) {
                overrides.add(args[++index]);
            } else if (args[index].startsWith(SET + "=")) {
                overrides.add(args[index].substring(SET.length() + 1));
            } else {
                files.add(args[index]);
            }
        }
        if (files.size() != 1) {
            throw new BadInputException("usage: flink run polyband-job.jar CONFIG [--set KEY=VALUE]...");
        }
        return ConfigFile.read(Path.of(files.get(0)), overrides);
    }
}
