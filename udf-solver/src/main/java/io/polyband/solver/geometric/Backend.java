package io.polyband.solver.geometric;

import io.polyband.input.BadInputException;
import java.util.Arrays;
import java.util.List;

/** The two ways to solve a program. Both are stateless and thread-safe, and both return feasible bands or throw. */
public enum Backend {
    /** Ours, which uses the structure of these programs and has no limit on their size. */
    BUILTIN,
    /** JOptimizer, a general interior-point solver. It needs its own jars, and takes only small programs. */
    JOPTIMIZER;

    /** The cost's error is about the square of this. */
    private static final double TOLERANCE = 1e-5;

    private static final List<String> JOPTIMIZER_CLASSES = List.of(
            "com.joptimizer.optimizers.JOptimizer",
            "cern.colt.matrix.DoubleMatrix1D",
            "org.apache.commons.logging.LogFactory",
            "org.apache.commons.lang3.ArrayUtils");

    /**
     * Solves the program.
     *
     * @throws BadInputException if this back end is missing, or the program is past its size limit
     * @throws ArithmeticException if no solution was found in double precision
     */
    public Solution solve(Program program) {
        if (this == JOPTIMIZER) {
            requireAvailable();
            return InteriorPoint.solve(program);
        }
        if (program.constraints().size() > 1) {
            return new AllAtOnce(program).solve();
        }
        OneQuery query = new OneQuery(program, program.constraints().get(0));
        query.solve(TOLERANCE);
        double[] spans = new double[program.items()];
        Arrays.fill(spans, Double.POSITIVE_INFINITY);
        query.limit(spans);
        return new Solution(program, spans, new double[] {query.horizon()});
    }

    /** Solves each constraint alone and gives each item its smallest band: the paper's Each Query Independently. */
    public Solution solveEach(Program program) {
        double[] spans = new double[program.items()];
        Arrays.fill(spans, Double.POSITIVE_INFINITY);
        double[] horizons = new double[program.constraints().size()];
        for (int index = 0; index < horizons.length; index++) {
            DriftLimit constraint = program.constraints().get(index);
            Solution alone = solve(program.only(constraint));
            for (int variable = 0; variable < constraint.polynomial().variables(); variable++) {
                int item = constraint.item(variable);
                spans[item] = Math.min(spans[item], alone.span(variable));
            }
            horizons[index] = alone.horizon(0);
        }
        return new Solution(program, spans, horizons);
    }

    /** Throws a {@link BadInputException} that says what to add, if this back end's jars are missing. */
    public void requireAvailable() {
        for (String name : this == JOPTIMIZER ? JOPTIMIZER_CLASSES : List.<String>of()) {
            try {
                Class.forName(name, false, Backend.class.getClassLoader());
            } catch (ClassNotFoundException | LinkageError missing) {
                throw new BadInputException(
                        "bands.solver is joptimizer, but " + name + " is not on the class path. Add the jars of"
                                + " com.joptimizer:joptimizer:5.0.0, colt:colt, commons-logging:commons-logging,"
                                + " org.apache.commons:commons-lang3 and org.apache.commons:commons-math3 (on a"
                                + " cluster, to Flink's lib folder), or set"
                                + " bands.solver to builtin.",
                        missing);
            }
        }
    }

    /** Throws a {@link BadInputException} if a program with these constraints is past this back end's size limit. */
    public void requireFits(Objective objective, List<DriftLimit> constraints) {
        if (this == JOPTIMIZER) {
            StandardForm.requireFits(objective, constraints);
        }
    }
}
