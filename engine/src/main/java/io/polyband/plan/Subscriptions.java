package io.polyband.plan;

import io.polyband.family.FamilyChange;
import java.util.List;

/**
 * What a shard starts and stops reading from one lane, as of an epoch's beginning.
 *
 * @param unbanded items whose saved bands were not chosen for a query that now reads them
 * @param families those from ticks that open or close, for all shards. Only the first shard tells of them.
 */
public record Subscriptions(
        int lane,
        int shard,
        int shards,
        List<String> added,
        List<String> removed,
        List<String> unbanded,
        List<FamilyChange> families) {}
