package io.polyband.solver.geometric;

import static io.polyband.solver.geometric.Programs.assertFeasible;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class BuiltinSolverTest {

    @ParameterizedTest
    @MethodSource("io.polyband.solver.geometric.ReferenceCase#all")
    void reachesTheReferenceOptimum(ReferenceCase reference) {
        Solution solution = Backend.BUILTIN.solve(reference.program());

        assertFeasible(reference.program(), solution);
        double tolerance = reference.program().constraints().size() > 1 ? 1e-4 : 1e-8;
        assertThat(solution.cost() / reference.cost()).isCloseTo(1, within(tolerance));
    }

    @Property(tries = 300, seed = "1")
    void staysWithinEveryBound(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 12) int items,
            @ForAll @IntRange(min = 1, max = 4) int queries,
            @ForAll @IntRange(min = 1, max = 12) int degree) {
        Program program = Programs.random(seed, items, queries, degree);

        assertFeasible(program, Backend.BUILTIN.solve(program));
    }

    /** Minimising 1/a + 1/b under 4a + 9b = 10 gives a : b = 3 : 2. */
    @Test
    void givesALinearQueryItsClosedFormAndNoRecomputations() {
        Posynomial sum = Posynomial.builder().term(4, 0).term(9, 1).build();

        Solution solution = solve(sum, 10, 50, 70);

        assertThat(solution.band(0)).isCloseTo(1, within(1e-9));
        assertThat(solution.band(1)).isCloseTo(2.0 / 3, within(1e-9));
        assertThat(solution.recomputeRate(0)).isZero();
    }

    /** With both values at 0 the constraint is 3b^2 = 3 at best, since no range is below its band. */
    @Test
    void solvesAProductWhoseValuesAreZero() {
        Solution solution = solve(Posynomial.builder().term(1, 0, 1).build(), 3, 0, 0);

        assertThat(solution.band(0)).isBetween(0.5, 1.0);
        assertThat(solution.band(0) * (solution.band(0) + 2 * solution.range(0, 0)))
                .isCloseTo(3, within(1e-9));
    }

    @Test
    void saysSoWhenTheNumbersDoNotFitADouble() {
        Posynomial cube = Posynomial.builder().term(1, 0, 0, 0).build();

        assertThatThrownBy(() -> solve(cube, 1, 1e300)).isInstanceOf(ArithmeticException.class);
    }

    @ParameterizedTest
    @EnumSource
    void solvingThousandsOfQueriesAtOnceCostsLessThanSolvingEachAlone(Model model) {
        Program program = Programs.portfolios(2_000, Objective.totalCost(model, 5));

        Solution together = Backend.BUILTIN.solve(program);

        assertFeasible(program, together);
        assertThat(together.cost())
                .isLessThan(Backend.BUILTIN.solveEach(program).cost());
    }

    @Test
    void solvingEachQueryAloneGivesAnItemItsSmallestBand() {
        Posynomial item = Posynomial.builder().term(1, 0).build();
        List<DriftLimit> bounds = List.of(new DriftLimit(item, 3), new DriftLimit(item, 2));
        Program program = new Program(Objective.refreshes(Model.MONOTONIC), new double[] {7}, new double[] {1}, bounds);

        assertThat(Backend.BUILTIN.solveEach(program).band(0)).isCloseTo(2, within(1e-9));
    }

    private static Solution solve(Posynomial polynomial, double bound, double... values) {
        double[] rates = new double[values.length];
        Arrays.fill(rates, 1);
        List<DriftLimit> constraints = List.of(new DriftLimit(polynomial, bound));
        return Backend.BUILTIN.solve(new Program(Objective.totalCost(Model.MONOTONIC, 5), values, rates, constraints));
    }
}
