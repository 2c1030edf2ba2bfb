package io.polyband.lane;

import io.polyband.family.RowChange;
import io.polyband.filter.Census;
import io.polyband.filter.Filter;

/** One filter's way to the shards: an item is watched while any of them subscribes to it. Changes hold from just after the clock. */
public record Wiring(Filter filter, Router router, Lanes lanes, int count) implements Census.Shards {

    @Override
    public int of(String id) {
        return lanes.subtask(lanes.of(id), count);
    }

    @Override
    public void subscribe(String item, int shard) {
        if (router.subscribe(item, shard, filter.clock() + 1)) {
            filter.watch(item);
        }
    }

    @Override
    public void unsubscribe(String item, int shard) {
        if (router.unsubscribe(item, shard, filter.clock() + 1)) {
            filter.unwatch(item);
        }
    }

    @Override
    public int subscriptions(String item) {
        return router.subscriptions(item);
    }

    @Override
    public void send(int shard, RowChange row) {
        router.send(shard, row);
    }
}
