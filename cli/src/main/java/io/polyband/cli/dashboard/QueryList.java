package io.polyband.cli.dashboard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.family.Family;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The lines of the page's list: each family, with its instances if it is open, and then the other queries. */
final class QueryList {
    private sealed interface Line {}

    private record OfFamily(String id, List<QueryRow> instances, boolean open) implements Line {}

    private record OfQuery(QueryRow row, boolean nested) implements Line {}

    private final Selection selection;
    private final List<Line> lines = new ArrayList<>();
    private final List<QueryRow> matches;

    QueryList(List<QueryRow> present, List<Family> families, Selection selection) {
        this.selection = selection;
        Page page = selection.queries();
        boolean filtered = !page.search().isEmpty() || !selection.status().isEmpty();
        matches = present.stream()
                .filter(row -> row.passes(selection.status())
                        && (page.matches(row.id())
                                || row.group().filter(page::matches).isPresent()))
                .toList();
        Map<String, List<QueryRow>> groups = new LinkedHashMap<>();
        families.stream()
                .filter(family -> !filtered && !family.keys().isEmpty())
                .forEach(family -> groups.put(family.query().id(), new ArrayList<>()));
        List<QueryRow> plain = new ArrayList<>();
        matches.forEach(row -> row.group()
                .map(id -> groups.computeIfAbsent(id, first -> new ArrayList<>()))
                .orElse(plain)
                .add(row));
        groups.forEach((id, instances) -> {
            boolean open = filtered
                    || selection.open().contains(id)
                    || (selection.reveal() && instances.stream().anyMatch(this::isSelected));
            lines.add(new OfFamily(id, instances, open));
            if (open) {
                instances.sort(Comparator.comparing(QueryRow::id));
                inOrder(instances).forEach(row -> lines.add(new OfQuery(row, true)));
            }
        });
        inOrder(plain).forEach(row -> lines.add(new OfQuery(row, false)));
    }

    /** The query to plot if the user has chosen none. */
    Optional<QueryRow> first() {
        return lines.stream()
                .filter(OfQuery.class::isInstance)
                .map(line -> ((OfQuery) line).row())
                .findFirst()
                .or(() -> matches.stream().findFirst());
    }

    void write(ObjectNode json) {
        Page page = IntStream.range(0, selection.reveal() ? lines.size() : 0)
                .filter(index -> lines.get(index) instanceof OfQuery line && isSelected(line.row()))
                .mapToObj(selection.queries()::around)
                .findFirst()
                .orElse(selection.queries());
        page.write(json, lines, (line, row) -> {
            if (line instanceof OfFamily family) {
                row.put("id", family.id())
                        .put("instances", family.instances().size())
                        .put("open", family.open())
                        .put(
                                "alerting",
                                family.instances().stream()
                                        .filter(QueryRow::isAlerting)
                                        .count());
                QueryRow.countByStatus(family.instances()).forEach(row.putObject("statuses")::put);
            } else if (line instanceof OfQuery query) {
                query.row().writeLine(row.put("nested", query.nested()));
            }
        });
    }

    private boolean isSelected(QueryRow row) {
        return row.id().equals(selection.query());
    }

    /** Queries without a value or an alert come last. */
    private Stream<QueryRow> inOrder(List<QueryRow> rows) {
        ToDoubleFunction<QueryRow> key = switch (selection.order()) {
            case "highest" -> row -> -row.value();
            case "lowest" -> QueryRow::value;
            case "alert" -> QueryRow::boundsToAlert;
            default -> row -> 0;
        };
        return rows.stream()
                .map(row -> Map.entry(key.applyAsDouble(row), row))
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue);
    }
}
