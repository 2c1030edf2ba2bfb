package io.polyband.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The rules that the project ships. */
public final class PrometheusRules {
    public static final Path FILE = Programs.REPOSITORY.resolve("monitoring/rules.yaml");

    private PrometheusRules() {}

    /** The metrics with this prefix that they read. */
    public static List<String> metricsOf(String prefix) throws IOException {
        List<String> names = Pattern.compile("\\b" + prefix + "\\w+")
                .matcher(Files.readString(FILE))
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
        assertThat(names).isNotEmpty();
        return names;
    }
}
