package io.polyband.cli.study;

import io.polyband.cli.replay.Trial;
import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.definition.Template;
import io.polyband.input.BadInputException;
import io.polyband.query.Query;
import io.polyband.record.Cost;
import io.polyband.trace.SpooledTicks;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a further replay has saved with all local formulas computed at their sources.
 *
 * @param formulas those that save the most come first
 * @param before the cost of all queries as they are
 * @param after the same with the formulas moved
 */
record Relocation(List<Relocation.Move> formulas, Cost before, Cost after) {

    /** One formula, and the messages of its items. Afterwards those include its own, and any that other formulas need. */
    record Move(String prefix, String expression, List<String> queries, long messagesBefore, long messagesAfter) {}

    /** What a replay has sent and has answered. */
    record Outcome(Cost cost, Map<String, Long> messages, Set<String> answered) {
        static Outcome of(Trial trial, Config config) {
            return new Outcome(
                    trial.summary().cost(),
                    trial.statedItems().stream().collect(Collectors.toMap(item -> item, trial::messagesOf)),
                    Unfolded.of(config, trial::forEachInstance).queries().stream()
                            .map(Query::id)
                            .filter(id -> Optional.ofNullable(trial.result(id))
                                    .filter(Result::hasValue)
                                    .isPresent())
                            .collect(Collectors.toSet()));
        }

        long messagesOf(Stream<String> names) {
            return names.map(Template::new)
                    .flatMap(name -> name.isFixed()
                            ? Stream.of(name.text())
                            : messages.keySet().stream().filter(item -> name.match(item) != null))
                    .distinct()
                    .mapToLong(item -> messages.getOrDefault(item, 0L))
                    .sum();
        }
    }

    /** Empty if no formula is local, or if they cannot be moved without losing a result. */
    static Optional<Relocation> measure(LocalFormulas local, Outcome before, SpooledTicks ticks, long until) {
        if (local.all().isEmpty()) {
            return Optional.empty();
        }
        Config moved;
        try {
            moved = local.moved();
        } catch (BadInputException tooLarge) {
            return Optional.empty();
        }
        Trial trial = new Trial(moved, Trial.Setup.withDelay(0));
        ticks.rewind();
        trial.replay(ticks, until);
        Outcome after = Outcome.of(trial, moved);
        List<Move> moves = local.all().stream()
                .map(each -> new Move(
                        each.prefix(),
                        each.definition().expression(),
                        List.copyOf(each.queries()),
                        before.messagesOf(each.items().stream()),
                        after.messagesOf(Stream.concat(
                                each.items().stream(),
                                Stream.of(each.definition().name())))))
                .sorted(Comparator.comparingLong(move -> move.messagesAfter() - move.messagesBefore()))
                .toList();
        return after.answered().containsAll(before.answered())
                ? Optional.of(new Relocation(moves, before.cost(), after.cost()))
                : Optional.empty();
    }
}
