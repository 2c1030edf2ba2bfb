package io.polyband.benchmark.solver;

import io.polyband.solver.geometric.Backend;
import io.polyband.solver.geometric.Program;
import io.polyband.solver.geometric.Solution;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One {@code dual-dab} solve from a cold start. Both back ends go round the same 16 queries. */
@State(Scope.Thread)
public class OneQueryTiming {
    @Param({"13", "30"})
    public int items;

    private List<Program> programs = List.of();
    private int next;

    @Setup
    public void generate() {
        Portfolios portfolios = new Portfolios();
        programs = Stream.generate(() -> portfolios.single(items)).limit(16).toList();
    }

    @Benchmark
    public Solution builtin() {
        return Backend.BUILTIN.solve(nextProgram());
    }

    @Benchmark
    public Solution joptimizer() {
        return Backend.JOPTIMIZER.solve(nextProgram());
    }

    private Program nextProgram() {
        next = (next + 1) % programs.size();
        return programs.get(next);
    }
}
