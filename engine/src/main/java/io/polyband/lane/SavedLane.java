package io.polyband.lane;

import io.polyband.filter.Filter;
import io.polyband.filter.ItemSnapshot;
import java.util.List;

/** A lane's times, and some or all of its items. */
public record SavedLane(int lane, Filter.Times times, List<ItemSnapshot> items) {}
