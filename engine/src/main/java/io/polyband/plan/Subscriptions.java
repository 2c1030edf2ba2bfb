package io.polyband.plan;

import java.util.List;

/**
 * What a shard starts and stops reading from one lane, as of an epoch's beginning.
 *
 * @param unbanded items whose saved bands were not chosen for a query that now reads them
 */
public record Subscriptions(int lane, int shard, List<String> added, List<String> removed, List<String> unbanded) {}
