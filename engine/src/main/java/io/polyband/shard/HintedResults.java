package io.polyband.shard;

import io.polyband.coordinator.Result;
import io.polyband.item.Hint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Adds to a result's reason what is known of the items that have no tick. Not thread-safe. */
final class HintedResults {
    private static final int MOST_IN_A_REASON = 3;

    private final Map<String, String> hints = new HashMap<>();

    /** Takes hints, and returns a test for the results that should say them. */
    Predicate<Result> take(List<Hint> changed) {
        changed.forEach(hint -> hints.compute(hint.item(), (item, old) -> hint.text()));
        Set<String> items = changed.stream()
                .filter(hint -> hint.text() != null)
                .map(Hint::item)
                .collect(Collectors.toSet());
        return result -> lackingItems(result).stream().anyMatch(items::contains);
    }

    Result explain(Result result) {
        Result.Fault fault = result.fault();
        if (fault == null || hints.isEmpty()) {
            return result;
        }
        String more = lackingItems(result).stream()
                .flatMap(item -> Stream.ofNullable(hints.get(item)))
                .limit(MOST_IN_A_REASON)
                .collect(Collectors.joining("; "));
        return more.isEmpty()
                ? result
                : result.with(new Result.Fault(fault.reason() + " (" + more + ")", fault.items()));
    }

    private static List<String> lackingItems(Result result) {
        Result.Fault fault = result.fault();
        return fault != null && fault.reason().startsWith(Result.Fault.NO_TICK) ? fault.items() : List.of();
    }
}
