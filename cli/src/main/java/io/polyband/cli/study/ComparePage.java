package io.polyband.cli.study;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.cli.web.WebFiles;
import io.polyband.filter.Filter;
import java.util.List;
import java.util.Map;
import org.apache.commons.text.StringSubstitutor;
import org.jspecify.annotations.Nullable;

/** The page that {@code compare} writes: one file with its data, script and styles, which loads nothing else. */
final class ComparePage {
    private record Data(
            String title,
            @Nullable String warning,
            @Nullable Long delayMs,
            long stride,
            List<Long> times,
            List<Section> comparisons) {}

    private record Section(
            @Nullable String bound, List<ObjectNode> scores, List<List<Long>> messages, List<Samples.Plot> queries) {
        static Section of(Comparison comparison) {
            return new Section(
                    comparison.bound(),
                    comparison.scores().stream().map(Score::toJson).toList(),
                    comparison.samples().messages(),
                    comparison.samples().plots());
        }
    }

    private ComparePage() {}

    static String render(String title, @Nullable String warning, long delay, List<Comparison> comparisons) {
        Samples first = comparisons.get(0).samples();
        Data data = new Data(
                title,
                warning,
                delay == Filter.NEVER ? null : delay,
                first.stride(),
                first.times(),
                comparisons.stream().map(Section::of).toList());
        Map<String, String> parts = Map.of(
                // Without a "<", no id or formula can end the script element that holds it.
                "data", StudyJson.write(data).replace("<", "\\u003c"),
                "script", WebFiles.beside(ComparePage.class, "compare.js"),
                "uplotLicence", WebFiles.plotLicence(),
                "uplotStyle", WebFiles.plotStyle(),
                "uplotScript", WebFiles.plotScript());
        return new StringSubstitutor(parts)
                .setDisableSubstitutionInValues(true)
                .replace(WebFiles.beside(ComparePage.class, "compare.html"));
    }
}
