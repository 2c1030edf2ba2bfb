package io.polyband.lane;

import io.polyband.filter.Statement;
import java.util.List;

/** The newest statements of some of a lane's items, which show what bands they keep. */
public record Stated(int lane, long run, List<Item> items) {

    /** A statement, and how many shards read its item. */
    public record Item(Statement statement, int shards) {}
}
