package io.polyband.config;

import io.polyband.config.yaml.Mapping;
import io.polyband.config.yaml.YamlValue;
import io.polyband.definition.Definition;
import io.polyband.definition.Definitions;
import io.polyband.definition.Template;
import java.util.List;
import java.util.Optional;

/** Reads the {@code definitions} section. */
final class DefinitionsSection {
    /** Every item's name may have to be matched against each of these. */
    private static final int MAX_PATTERNS = 1_000;

    /** Where a definition is computed. */
    enum At {
        JOB,
        SOURCE
    }

    private DefinitionsSection() {}

    static Definitions read(Mapping root) {
        Optional<Mapping> section = root.get("definitions").map(YamlValue::openMapping);
        if (section.isEmpty()) {
            return Definitions.NONE;
        }
        Mapping named = section.get();
        List<Definition> written = named.keys().stream()
                .map(name -> definition(name, named.require(name)))
                .toList();
        if (written.stream()
                        .filter(definition -> !new Template(definition.name()).isFixed())
                        .count()
                > MAX_PATTERNS) {
            throw named.error("at most " + MAX_PATTERNS + " definitions may have placeholders");
        }
        Definitions definitions = new Definitions(written);
        for (Definition definition : written) {
            named.require(definition.name()).checked(() -> {
                definitions.check(definition);
                return definition;
            });
        }
        return definitions;
    }

    private static Definition definition(String name, YamlValue value) {
        Mapping whole = value.isMapping() ? value.mapping("expression", "at") : null;
        String expression = (whole == null ? value : whole.require("expression")).text();
        boolean atSource = whole != null && whole.choice("at", At.JOB) == At.SOURCE;
        return value.checked(() -> Definition.of(name, expression, atSource));
    }
}
