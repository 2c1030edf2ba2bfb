package io.polyband.band;

import io.polyband.expression.Expression;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Speaks for one shard's policy. Every item that the shard hears of gets a proposal, so that the merge need not wait.
 * A shard also hears of items that only its families might read, and of those it lets the other shards decide.
 * Not thread-safe.
 */
public final class Proposer {
    private final int shard;
    private final Policy policy;
    private final Set<String> proposed = new HashSet<>();
    private final Set<String> abstained = new HashSet<>();

    /** The items that have been heard of for the first or the last time since the last plan: true for the first. */
    private Map<String, Boolean> news = new LinkedHashMap<>();

    public Proposer(int shard, Policy policy) {
        this.shard = shard;
        this.policy = policy;
    }

    public void apply(QueryChange change) {
        Query query = change.query();
        if (query == null) {
            policy.remove(change.id());
            return;
        }
        policy.put(query);
        if (!abstained.isEmpty()) {
            query.tree().all(Expression.Item.class).stream()
                    .map(Expression.Item::name)
                    .filter(abstained::remove)
                    .forEach(item -> news.put(item, true));
        }
    }

    public void observe(Statement statement) {
        if (statement.kind() == Statement.Kind.WITHDRAWN) {
            proposed.remove(statement.item());
            abstained.remove(statement.item());
            news.put(statement.item(), false);
        } else if (proposed.add(statement.item())) {
            news.put(statement.item(), true);
        }
        policy.observe(statement);
    }

    /** See {@link Policy#plan}. */
    public void plan(long now, Consumer<Proposal> out) {
        policy.plan(now, (item, band) -> {
            if (proposed.contains(item)) {
                news.remove(item);
                out.accept(propose(item, band, now));
            }
        });
        if (!news.isEmpty()) {
            news.forEach((item, first) ->
                    out.accept(first ? propose(item, Band.EXACT, now) : new Proposal(item, shard, null, now)));
            news = new LinkedHashMap<>();
        }
    }

    private Proposal propose(String item, Band band, long now) {
        boolean abstains = band.equals(Band.EXACT) && !policy.reads(item);
        if (abstains) {
            abstained.add(item);
        }
        return new Proposal(item, shard, abstains ? Band.ANY : band, now);
    }
}
