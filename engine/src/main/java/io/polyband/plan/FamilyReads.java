package io.polyband.plan;

import io.polyband.family.Family;
import io.polyband.family.FamilyChange;
import io.polyband.family.RowChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;

/**
 * Counts the items that one shard's families read, but for those that the filter finds by their names. An item is let
 * go only at {@link #release}, since the row that read it may end later than the epoch begins. Not thread-safe.
 */
public final class FamilyReads {
    private record Open(Family family, Map<String, Integer> items) {}

    private record Unread(Open by, List<String> items) {}

    private final Predicate<String> owns;
    private final ObjIntConsumer<String> readers;
    private final Map<Integer, Open> families = new HashMap<>();
    private final List<Unread> unread = new ArrayList<>();

    /** Each change in the number of an item's readers goes to {@code readers}. */
    public FamilyReads(Predicate<String> owns, ObjIntConsumer<String> readers) {
        this.owns = owns;
        this.readers = readers;
    }

    /** Takes an epoch's families and rows, and returns the changes of those families that can have instances here. */
    public List<FamilyChange> take(List<FamilyChange> changes, List<RowChange> rows) {
        List<FamilyChange> own = new ArrayList<>(0);
        for (FamilyChange change : changes) {
            if (change.query() == null ? close(change.number()) : open(change.number(), new Family(change.query()))) {
                own.add(change);
            }
        }
        for (RowChange row : rows) {
            Open open = families.get(row.family());
            if (open != null && row.fault() == null && row.adds()) {
                open.family().itemsOf(row.cells()).forEach(item -> count(open, item, 1));
            } else if (open != null && row.fault() == null) {
                unread.add(new Unread(open, open.family().itemsOf(row.cells())));
            }
        }
        return own;
    }

    /** Lets go of the items of the rows that have ended. */
    public void release() {
        unread.forEach(row -> row.items().forEach(item -> count(row.by(), item, -1)));
        unread.clear();
    }

    private boolean open(int number, Family family) {
        if (family.keys().isEmpty() && !owns.test(family.query().id())) {
            return false;
        }
        Open open = new Open(family, new HashMap<>());
        families.put(number, open);
        if (family.keys().isEmpty() || family.from().isTicks()) {
            family.fixedItems().forEach(item -> count(open, item, 1));
        }
        return true;
    }

    private boolean close(int number) {
        Open open = families.remove(number);
        if (open != null) {
            open.items().keySet().forEach(item -> readers.accept(item, -1));
        }
        return open != null;
    }

    private void count(Open open, String item, int by) {
        int before = open.items().getOrDefault(item, 0);
        open.items().compute(item, (name, old) -> before + by == 0 ? null : before + by);
        if (before == 0 || before + by == 0) {
            readers.accept(item, by);
        }
    }
}
