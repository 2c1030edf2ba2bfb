package io.polyband.lane;

import io.polyband.filter.FilterTimes;
import io.polyband.filter.ItemSnapshot;
import java.util.List;

/** A lane's times, and some or all of its items. */
public record SavedLane(int lane, FilterTimes times, List<ItemSnapshot> items) {}
