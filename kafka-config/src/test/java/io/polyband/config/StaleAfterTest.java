package io.polyband.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.polyband.config.StaleAfter.Rule;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StaleAfterTest {
    private final Random random = new Random(1);

    @Test
    void givesWhatTryingEveryRuleInOrderWouldGive() {
        int matched = 0;
        for (int attempt = 0; attempt < 3_000; attempt++) {
            List<Rule> rules = IntStream.range(0, 8)
                    .mapToObj(number -> new Rule(word("aabb*?"), number))
                    .toList();
            String item = word("ab");
            Optional<Rule> first = rules.stream()
                    .filter(rule -> rule.pattern().equals(item))
                    .findFirst()
                    .or(() -> rules.stream()
                            .filter(rule -> item.matches(
                                    rule.pattern().replace('?', '.').replace("*", ".*")))
                            .findFirst());

            assertThat(new StaleAfter(rules).millisFor(item))
                    .as("%s under %s", item, rules)
                    .isEqualTo(first.map(Rule::millis).orElse(StaleAfter.NEVER));
            matched += first.isPresent() ? 1 : 0;
        }
        assertThat(matched).isGreaterThan(1_000);
    }

    @Test
    void anItemIsNotMatchedAgainstEachOfManyPatterns() {
        List<String> shapes = List.of("pump%d.flow", "pump%d.*", "*.tank%d", "plant.*.valve%d");
        List<Rule> rules = IntStream.range(0, 300_000)
                .mapToObj(number -> new Rule(shapes.get(number % shapes.size()).formatted(number), number))
                .toList();
        StaleAfter limits = new StaleAfter(rules);

        assertThat(rules).allMatch(rule -> limits.millisFor(rule.pattern().replace("*", "any")) == rule.millis());
    }

    @Test
    void tooManyPatternsWithNoFixedStartOrEndAreRefused() {
        List<Rule> rules = IntStream.range(0, 1_001)
                .mapToObj(number -> new Rule("*" + number + "*", 1))
                .toList();

        assertThatThrownBy(() -> new StaleAfter(rules)).hasMessageContaining("more than 1000 patterns");
    }

    private String word(String letters) {
        return random.ints(1 + random.nextInt(4), 0, letters.length())
                .mapToObj(at -> letters.substring(at, at + 1))
                .collect(Collectors.joining());
    }
}
