package io.polyband.band;

import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.query.Query;
import java.util.function.BiConsumer;

/** Sends no bands, so sources send every change. The baseline. */
public final class ExactPolicy implements Policy {

    @Override
    public void put(Query query) {}

    @Override
    public void remove(String id) {}

    @Override
    public void observe(Statement statement) {}

    @Override
    public void plan(long now, BiConsumer<String, Band> bands) {}

    @Override
    public long recomputations() {
        return 0;
    }
}
