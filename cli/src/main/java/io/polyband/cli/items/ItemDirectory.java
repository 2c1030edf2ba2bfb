package io.polyband.cli.items;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.family.Family;
import io.polyband.item.ItemState;
import io.polyband.item.NameIndex;
import io.polyband.record.ItemRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The items that the job has listed, and those that queries name. Not thread-safe. */
public final class ItemDirectory {
    private static final int READERS_NAMED = 20;

    private final Readership readership;
    private final NavigableMap<String, ItemState> listed = new TreeMap<>();
    private NameIndex names = new NameIndex();
    private long run;

    public ItemDirectory(Readership readership) {
        this.readership = readership;
    }

    /** Takes a record of the topic of item states. Each run lists all its items, so those of earlier runs are dropped. */
    public void accept(@Nullable String key, byte @Nullable [] value) {
        if (value == null && key != null) {
            listed.remove(key);
        }
        ItemRecord.read(value).filter(record -> record.run() >= run).ifPresent(record -> {
            if (record.run() > run) {
                run = record.run();
                listed.clear();
                names = new NameIndex();
            }
            ItemState state = record.state();
            ItemState before = listed.put(state.item(), state);
            if (state.isSeen() && (before == null || !before.isSeen())) {
                names.add(state.item());
            }
        });
    }

    /** Whether the job has listed any. Until then, nothing shows that an item has never come. */
    public boolean hasList() {
        return !listed.isEmpty();
    }

    /** All of them, by name. */
    public List<ItemState> all() {
        List<ItemState> all = new ArrayList<>(listed.values());
        readership.named().stream().filter(item -> !listed.containsKey(item)).forEach(item -> all.add(stateOf(item)));
        all.sort(Comparator.comparing(ItemState::item));
        return all;
    }

    public ItemState stateOf(String item) {
        return listed.getOrDefault(item, ItemState.unseen(item, true));
    }

    Collection<List<String>> rowsOf(Family family, String instance) {
        return readership.rowsOf(
                family,
                instance,
                listed.values().stream()
                        .filter(state -> state.read() && state.hasTicked())
                        .map(ItemState::item));
    }

    /** An item with its readers, and what is wrong with it in words. */
    public ObjectNode describe(ItemState state) {
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("item", state.item());
        if (state.hasTicked()) {
            json.put("value", Double.isNaN(state.value()) ? null : state.value())
                    .put("ts", state.ts());
        }
        Set<String> readers = readership.readersOf(state.item());
        json.put("late", state.late()).put("refused", state.refused()).put("readerCount", readers.size());
        readers.stream().limit(READERS_NAMED).forEach(json.putArray("readers")::add);
        Optional<String> nearest = state.isSeen() ? Optional.empty() : names.nearest(state.item());
        nearest.ifPresent(name -> json.put("nearest", name));
        if (state.refusal() != null) {
            json.put("note", (state.hasTicked() ? "last refused: " : "all its ticks were refused: ") + state.refusal());
        } else if (!state.isSeen() && hasList()) {
            json.put(
                    "note",
                    "never seen"
                            + nearest.map(name -> "; did you mean '" + name + "'?")
                                    .orElse(""));
        }
        return json;
    }
}
