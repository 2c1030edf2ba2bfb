package io.polyband.solver;

import io.polyband.band.Bargainer;
import io.polyband.band.Policy;
import io.polyband.band.Quote;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Outlives a policy that throws. Every item then gets band 0, a warning is logged, and a fresh policy takes over after a
 * pause. The pause is counted in statements and doubles with each failure, so a lasting fault costs little.
 */
final class FailSafe implements Policy {
    private static final System.Logger LOG = System.getLogger(FailSafe.class.getName());
    private static final long FIRST_PAUSE = 1_000;

    private final Supplier<Policy> policies;
    private final Map<String, Query> queries = new LinkedHashMap<>();
    private final Map<String, Statement> statements = new LinkedHashMap<>();
    private final Set<String> banded = new LinkedHashSet<>();
    private final Set<String> shared = new HashSet<>();
    private @Nullable Policy policy;
    private long pause = FIRST_PAUSE;
    private long pauseLeft;
    private long earlierRecomputations;

    FailSafe(Supplier<Policy> policies) {
        this.policies = policies;
        policy = policies.get();
    }

    @Override
    public void put(Query query) {
        queries.put(query.id(), query);
        attempt(current -> current.put(query));
    }

    @Override
    public boolean reads(String item) {
        return policy == null || policy.reads(item);
    }

    @Override
    public void remove(String id) {
        queries.remove(id);
        attempt(current -> current.remove(id));
    }

    @Override
    public void observe(Statement statement) {
        if (statement.kind() == Statement.Kind.WITHDRAWN) {
            statements.remove(statement.item());
            banded.remove(statement.item());
        } else {
            statements.put(statement.item(), statement);
        }
        pauseLeft--;
        attempt(current -> current.observe(statement));
    }

    @Override
    public void plan(long now, BiConsumer<String, Band> bands) {
        if (policy == null && pauseLeft <= 0 && banded.isEmpty()) {
            policy = policies.get();
            attempt(fresh -> {
                queries.values().forEach(fresh::put);
                statements.values().forEach(fresh::observe);
                shared.forEach(fresh.bargainer()::share);
            });
        }
        // The bands are held back, so that a failure of whoever takes them is not blamed on the policy.
        List<Map.Entry<String, Band>> chosen = new ArrayList<>();
        attempt(current -> current.plan(now, (item, band) -> chosen.add(Map.entry(item, band))));
        if (policy != null) {
            for (Map.Entry<String, Band> band : chosen) {
                banded.add(band.getKey());
                bands.accept(band.getKey(), band.getValue());
            }
        } else {
            banded.forEach(item -> bands.accept(item, Band.EXACT));
            banded.clear();
        }
    }

    @Override
    public Bargainer bargainer() {
        return new Bargainer() {
            @Override
            public void share(String item) {
                shared.add(item);
                attempt(current -> current.bargainer().share(item));
            }

            @Override
            public void invite() {
                attempt(current -> current.bargainer().invite());
            }

            @Override
            public Map<String, Quote> quotes() {
                return policy == null ? Map.of() : policy.bargainer().quotes();
            }

            @Override
            public void hear(Map<String, Quote> elsewhere) {
                attempt(current -> current.bargainer().hear(elsewhere));
            }
        };
    }

    @Override
    public long recomputations() {
        return earlierRecomputations + (policy == null ? 0 : policy.recomputations());
    }

    private void attempt(Consumer<Policy> step) {
        if (policy == null) {
            return;
        }
        try {
            step.accept(policy);
        } catch (RuntimeException failure) {
            earlierRecomputations = recomputations();
            policy = null;
            pauseLeft = pause;
            pause *= 2;
            LOG.log(
                    System.Logger.Level.WARNING,
                    "The policy failed, so all items get band 0 for the next " + pauseLeft + " messages: " + failure);
        }
    }
}
