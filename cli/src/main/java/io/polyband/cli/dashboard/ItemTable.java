package io.polyband.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.cli.items.Breakdown;
import io.polyband.cli.items.ItemDirectory;
import io.polyband.feed.BandRecord;
import io.polyband.filter.Band;
import io.polyband.item.ItemState;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The items with their bands, and what a query's value and error are made of. */
final class ItemTable {
    private static final int PARTS_SHOWN = 50;

    private final ItemDirectory directory;
    private final Map<String, Band> bands = new HashMap<>();

    ItemTable(ItemDirectory directory) {
        this.directory = directory;
    }

    void acceptBand(@Nullable String item, byte @Nullable [] record) {
        if (record == null) {
            bands.remove(item);
        }
        BandRecord.read(record).ifPresent(band -> bands.put(band.item(), band.band()));
    }

    /** Writes the page of items, and adds its parts to the selected query. */
    void write(ObjectNode json, Selection selection, Optional<QueryRow> selected) {
        Optional<Breakdown> breakdown = selected.filter(row -> !row.isGone()).flatMap(this::breakdownOf);
        breakdown.ifPresent(
                parts -> write(parts, json.withObjectProperty("selected").putObject("parts")));
        Set<String> own = breakdown.map(Breakdown::items).orElse(Set.of());
        Predicate<ItemState> kind = switch (selection.itemKind()) {
            case "own" -> state -> own.contains(state.item());
            case "trouble" -> state -> !state.hasTicked() || state.late() + state.refused() > 0;
            case "unread" -> state -> !state.read();
            default -> state -> true;
        };
        List<ItemState> all = directory.all();
        json.put("itemCount", all.size()).put("itemsWithoutTick", withoutTick(all));
        selection
                .items()
                .write(
                        json.putObject("items"),
                        all.stream()
                                .filter(kind)
                                .filter(state -> selection.items().matches(state.item()))
                                .toList(),
                        (state, row) -> {
                            row.setAll(directory.describe(state));
                            if (state.read() && !Double.isNaN(state.value())) {
                                row.put("band", bandOf(state.item()).at(state.value()));
                            }
                        });
    }

    /** A page for programs: the items after a name. */
    ObjectNode page(Parameters given) {
        String after = given.text("after");
        int limit = given.limit();
        List<ItemState> page = directory.all().stream()
                .filter(state -> state.item().compareTo(after) > 0)
                .limit(limit + 1L)
                .toList();
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        page.stream().limit(limit).map(directory::describe).forEach(json.putArray("items")::add);
        return json.put(
                "next",
                page.size() <= limit
                        ? null
                        : "/api/items?after="
                                + URLEncoder.encode(page.get(limit - 1).item(), UTF_8) + "&limit=" + limit);
    }

    void write(Metrics metrics) {
        List<ItemState> all = directory.all();
        metrics.add("items", "Items that have come, or that a query names.", all.size());
        metrics.add("items_without_tick", "Items that a query reads, and that have no tick.", withoutTick(all));
    }

    private long withoutTick(List<ItemState> all) {
        return directory.hasList()
                ? all.stream()
                        .filter(state -> state.read() && !state.hasTicked())
                        .count()
                : 0;
    }

    private Optional<Breakdown> breakdownOf(QueryRow row) {
        return Optional.ofNullable(row.family())
                .map(family -> Breakdown.of(family, row.id(), directory, this::bandOf))
                .or(() -> Optional.ofNullable(row.query())
                        .map(query -> Breakdown.of(query.compile(), directory, this::bandOf)));
    }

    /** An item that is to send every change may have no record on the bands topic. */
    private Band bandOf(String item) {
        return bands.getOrDefault(item, Band.EXACT);
    }

    private static void write(Breakdown breakdown, ObjectNode json) {
        ArrayNode rows = json.put("ofRows", breakdown.ofRows())
                .put("total", breakdown.count())
                .put("examined", breakdown.parts().size())
                .putArray("rows");
        breakdown.parts().stream()
                .limit(PARTS_SHOWN)
                .forEach(part -> rows.addObject()
                        .put("name", part.name())
                        .put("value", Double.isFinite(part.value()) ? part.value() : null)
                        .put("error", Double.isFinite(part.error()) ? part.error() : null));
    }
}
