package io.polyband.band;

import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Speaks for one shard's policy. Every item that the shard hears of gets a proposal, so that the merge need not wait. Not thread-safe. */
public final class Proposer {
    private final int shard;
    private final Policy policy;
    private final Set<String> proposed = new HashSet<>();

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
        } else {
            policy.put(query);
        }
    }

    public void observe(Statement statement) {
        if (statement.kind() == Statement.Kind.WITHDRAWN) {
            proposed.remove(statement.item());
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
                out.accept(new Proposal(item, shard, band, now));
            }
        });
        if (!news.isEmpty()) {
            news.forEach((item, first) -> out.accept(new Proposal(item, shard, first ? Band.EXACT : null, now)));
            news = new LinkedHashMap<>();
        }
    }
}
