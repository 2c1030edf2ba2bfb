package io.polyband.solver.geometric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The places where Shah and Ramamritham's text is wrong or silent, and its examples that hold. */
class ErrataTest {
    private static final Posynomial PRODUCT = Posynomial.builder().term(1, 0, 1).build();
    private static final Objective REFRESHES = Objective.refreshes(Model.MONOTONIC);
    private static final double[] EQUAL_RATES = {1, 1};

    @Test
    void theRandomWalkCostSquaresTheBandAsWellAsTheRate() {
        Solution solution = solve(Objective.totalCost(Model.RANDOM_WALK, 5), PRODUCT, 5, pair(2, 2), pair(3, 3));

        double recomputations = Math.pow(3 / solution.range(0, 0), 2);
        assertThat(solution.recomputeRate(0)).isCloseTo(recomputations, within(1e-9));
        assertThat(solution.cost()).isCloseTo(2 * Math.pow(3 / solution.band(0), 2) + 5 * recomputations, within(1e-9));
    }

    @Test
    void theRangesOfFigureFourBreakTheBoundOfFive() {
        assertThat(PRODUCT.drift(pair(2, 2), pair(0.5, 0.5), pair(3.5, 2.5))).isEqualTo(5.25);
    }

    @Test
    void theTwoWorkedExamplesOfOptimalRefreshHold() {
        Solution first = solve(REFRESHES, PRODUCT, 5, pair(2, 2), EQUAL_RATES);
        Solution second =
                solve(REFRESHES, Posynomial.builder().term(0.25, 0, 1).build(), 50, pair(40, 20), EQUAL_RATES);

        assertThat(pair(first.band(0), first.band(1))).containsExactly(pair(1, 1), within(1e-9));
        assertThat(pair(second.band(0), second.band(1))).containsExactly(pair(3.87426, 2.79241), within(1e-5));
    }

    /** Taken as written, Equation 1 allows bands of 5 at (-2, -2), within which x*y drifts from 4 to 49. */
    @Test
    void negativeValuesCountByTheirMagnitude() {
        assertThat(PRODUCT.drift(pair(-2, -2), pair(5, 5), pair(0, 0))).isEqualTo(5);

        assertThat(solve(REFRESHES, PRODUCT, 5, pair(-2, -2), EQUAL_RATES).band(0))
                .isCloseTo(1, within(1e-9));
    }

    /** With x still, y's band alone must keep 2b = 5. */
    @Test
    void anItemThatNeverMovesLeavesNearlyAllOfTheBoundToTheOthers() {
        Solution solution = solve(REFRESHES, PRODUCT, 5, pair(2, 2), pair(0, 1));

        assertThat(solution.band(0)).isPositive();
        assertThat(solution.band(1)).isCloseTo(2.5, within(1e-3));
    }

    @Test
    void anItemThatOccursOnlyLinearlyHasNoRange() {
        Posynomial mixed = Posynomial.builder().term(1, 0, 0).term(3, 1).build();

        Solution solution = solve(Objective.totalCost(Model.MONOTONIC, 5), mixed, 5, pair(2, 2), EQUAL_RATES);

        assertThat(solution.range(0, 0)).isFinite();
        assertThat(solution.range(0, 1)).isInfinite();
    }

    /** Ranges shrink only to the bands, so the constraint is 4b + 3b^2 = 5 where Optimal Refresh has 4b + b^2 = 5. */
    @Test
    void freeRecomputationsDoNotTurnDualDabIntoOptimalRefresh() {
        Solution solution = solve(Objective.totalCost(Model.MONOTONIC, 0), PRODUCT, 5, pair(2, 2), EQUAL_RATES);

        assertThat(solution.band(0)).isCloseTo((Math.sqrt(76) - 4) / 6, within(1e-9));
        assertThat(solution.range(0, 0)).isCloseTo(solution.band(0), within(1e-9));
    }

    /** For x*y - u*v with every value 10, range 5 and band 1. The worst case starts with all four at 15. */
    @Test
    void equationFourUnderstatesTheDriftOfADifferenceAndEquationFiveCoversIt() {
        double equationFour = 15 + 15 + 5 + 9 + 1 - 1;
        double worstCase = (16 * 16 - 14 * 14) - (15 * 15 - 15 * 15);
        Posynomial sum = Posynomial.builder().term(1, 0, 1).term(1, 2, 3).build();

        double equationFive =
                sum.drift(new double[] {10, 10, 10, 10}, new double[] {1, 1, 1, 1}, new double[] {5, 5, 5, 5});

        assertThat(worstCase).isGreaterThan(equationFour).isLessThanOrEqualTo(equationFive);
    }

    private static double[] pair(double first, double second) {
        return new double[] {first, second};
    }

    private static Solution solve(
            Objective objective, Posynomial polynomial, double bound, double[] values, double[] rates) {
        return Backend.BUILTIN.solve(new Program(objective, values, rates, List.of(new DriftLimit(polynomial, bound))));
    }
}
