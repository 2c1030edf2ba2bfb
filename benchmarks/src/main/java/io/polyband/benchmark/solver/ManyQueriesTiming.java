package io.polyband.benchmark.solver;

import io.polyband.band.BandSettings;
import io.polyband.filter.Statement;
import io.polyband.solver.geometric.Backend;
import io.polyband.solver.geometric.Program;
import io.polyband.solver.geometric.Solution;
import io.polyband.solver.joint.JointPolicy;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Bands for a whole set of queries over 100 items, by each method. */
@State(Scope.Thread)
public class ManyQueriesTiming {
    @Param({"10", "1000", "10000"})
    public int queries;

    private final Portfolios portfolios = new Portfolios();
    private final JointPolicy joint = new JointPolicy(BandSettings.DEFAULTS.resultCost());
    private long now;
    private Program program = new Portfolios().together(1);

    @Setup
    public void generate() {
        program = new Portfolios().together(queries);
        portfolios.queries(queries).forEach(joint::put);
    }

    /** Every item has a new value, and the whole problem is solved again from the last solve's prices. */
    @Benchmark
    public void joint(Blackhole bands) {
        now += 60_000;
        for (int item = 0; item < Portfolios.ITEMS; item++) {
            joint.observe(new Statement("s" + item, now, Statement.Kind.REFRESH, portfolios.move(item), 0, false, 1));
        }
        joint.solveAgain();
        joint.plan(now, (item, band) -> bands.consume(band));
    }

    @Benchmark
    public Solution dualDab() {
        return Backend.BUILTIN.solveEach(program);
    }

    @Benchmark
    public Solution aao() {
        return Backend.BUILTIN.solve(program);
    }
}
