package io.polyband.solver.geometric;

import static io.polyband.solver.geometric.Programs.assertFeasible;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.polyband.input.BadInputException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.math3.analysis.UnivariateFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class JOptimizerTest {

    static Stream<ReferenceCase> smallCases() throws IOException {
        return ReferenceCase.all().stream()
                .filter(reference -> reference.program().items() <= 14);
    }

    @ParameterizedTest
    @MethodSource("smallCases")
    void reachesTheReferenceOptimum(ReferenceCase reference) {
        Solution solution = Backend.JOPTIMIZER.solve(reference.program());

        assertFeasible(reference.program(), solution);
        assertThat(solution.cost() / reference.cost()).isCloseTo(1, within(1e-6));
    }

    @Property(tries = 150, seed = "2")
    void agreesWithTheBuiltinSolver(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 6) int items,
            @ForAll @IntRange(min = 1, max = 3) int queries,
            @ForAll @IntRange(min = 1, max = 4) int degree) {
        Program program = Programs.random(seed, items, queries, degree);

        Solution general = Backend.JOPTIMIZER.solve(program);

        assertFeasible(program, general);
        assertThat(Backend.BUILTIN.solve(program).cost() / general.cost())
                .isBetween(1 - 1e-5, 1 + (queries == 1 ? 1e-9 : 1e-4));
    }

    @Test
    void refusesAProgramWithTooManyUnknowns() {
        Program program = Programs.portfolios(100, Objective.totalCost(Model.MONOTONIC, 5));

        assertThatThrownBy(() -> Backend.JOPTIMIZER.solve(program))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("at most 128 unknowns", "bands.solver to builtin");
    }

    @Test
    void refusesADriftWithTooManyMonomialsBeforeMultiplyingItOut() {
        DriftLimit steep =
                new DriftLimit(Posynomial.builder().term(1, new int[30]).build(), 1);

        assertThatThrownBy(() -> Backend.JOPTIMIZER.requireFits(Objective.refreshes(Model.MONOTONIC), List.of(steep)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("monomials");
    }

    @Test
    @SuppressWarnings("unchecked")
    void withoutItsJarsTheBuiltinSolverRunsAndAskingForItSaysWhatToAdd()
            throws IOException, ReflectiveOperationException {
        URL[] classPath = Stream.of(Backend.class, BadInputException.class, UnivariateFunction.class, SolveOnce.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        try (URLClassLoader loader = new URLClassLoader(classPath, ClassLoader.getPlatformClassLoader())) {
            ToDoubleFunction<String> band = (ToDoubleFunction<String>)
                    loader.loadClass(SolveOnce.class.getName()).getConstructor().newInstance();

            assertThat(band.applyAsDouble("BUILTIN")).isCloseTo(1, within(1e-9));
            assertThatThrownBy(() -> band.applyAsDouble("JOPTIMIZER"))
                    .hasMessageContainingAll("com.joptimizer:joptimizer:5.0.0", "builtin");
        }
    }

    /** Solves x*y : 5 at (2, 2) with the named back end. */
    public static final class SolveOnce implements ToDoubleFunction<String> {
        @Override
        public double applyAsDouble(String backend) {
            DriftLimit product =
                    new DriftLimit(Posynomial.builder().term(1, 0, 1).build(), 5);
            Program program = new Program(
                    Objective.refreshes(Model.MONOTONIC), new double[] {2, 2}, new double[] {1, 1}, List.of(product));
            return Backend.valueOf(backend).solve(program).band(0);
        }
    }
}
