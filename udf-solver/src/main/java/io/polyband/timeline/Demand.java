package io.polyband.timeline;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which items some query reads. A query ends only when every lane has reported its removal, so its items are stated a
 * while longer: until the second {@link #sweep} after it. Not thread-safe.
 */
public final class Demand {
    private final Set<String> fileItems;
    private final Map<String, List<String>> itemsByQuery = new HashMap<>();
    private final Map<String, Integer> readers = new HashMap<>();
    private Set<String> justLeft = new HashSet<>();
    private Set<String> leaving = new HashSet<>();

    /** Starts with the items of the configuration's queries, which never leave. */
    public Demand(Set<String> fileItems) {
        this.fileItems = fileItems;
    }

    public boolean includes(String item) {
        return fileItems.contains(item)
                || readers.containsKey(item)
                || justLeft.contains(item)
                || leaving.contains(item);
    }

    /** The items that a query reads now, some of them twice. */
    public Stream<String> items() {
        return Stream.concat(fileItems.stream(), readers.keySet().stream());
    }

    /** Takes a change, and returns the items that its query reads. */
    public List<String> apply(QueryChange change) {
        List<String> items =
                change.query() == null ? List.of() : change.query().compile().items();
        items.forEach(item -> readers.merge(item, 1, Integer::sum));
        List<String> before = items.isEmpty() ? itemsByQuery.remove(change.id()) : itemsByQuery.put(change.id(), items);
        for (String item : before == null ? List.<String>of() : before) {
            if (readers.computeIfPresent(item, (key, count) -> count == 1 ? null : count - 1) == null) {
                justLeft.add(item);
            }
        }
        return items;
    }

    /** Returns the items that no query has read since before the previous sweep. */
    public List<String> sweep() {
        Set<String> left = leaving;
        leaving = justLeft;
        justLeft = new HashSet<>();
        return left.stream().filter(item -> !includes(item)).toList();
    }
}
