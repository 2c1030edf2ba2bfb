package io.polyband.solver.paper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.polyband.band.BandSettings.Signs;
import io.polyband.expression.Formula;
import io.polyband.expression.Parser;
import io.polyband.solver.paper.Polynomial.Term;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartTest {

    @Test
    void multipliesOutASquare() {
        assertThat(expand("(x - y)^2"))
                .containsOnly(entry(plus("x", "x"), 1.0), entry(minus("x", "y"), 2.0), entry(plus("y", "y"), 1.0));
    }

    @Test
    void foldsConstantsWhateverIsDoneToThem() {
        assertThat(expand("7 + x*(1 - 3)/sqrt(16)*abs(-2)^-1")).containsOnly(entry(minus("x"), 0.25));
    }

    @Test
    void keepsLikeTermsOfOppositeSignsApartAsTheCoordinatorDoes() {
        assertThat(expand("5*x*y + y*x - 2*x*y")).containsOnly(entry(plus("x", "y"), 6.0), entry(minus("x", "y"), 2.0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"x/y", "sqrt(x)", "x^-1", "x^2.5", "abs(x)", "x/0", "x^33", "x^1e9", "(a+b+c+d+e+f+g+h+i+j)^30"})
    void findsNoPolynomialInOtherFormulasOrPastTheLimits(String formula) {
        assertThat(Polynomial.of(Parser.parse(formula))).isEmpty();
    }

    @Test
    void givesUpOnThousandsOfExpansionsThatAreEachWithinTheLimits() {
        assertThat(Polynomial.of(Parser.parse("(a+b+c+d+e+f)^8+".repeat(20_000) + "1")))
                .isEmpty();
    }

    @Test
    void expandsAPortfolioOfFiveThousandTerms() {
        String shares = IntStream.range(0, 5_000).mapToObj(i -> "2*s" + i).collect(Collectors.joining("+"));

        assertThat(expand("fx*(" + shares + ")")).hasSize(5_000);
    }

    @Test
    void differentSumMakesOnePartWithTheWholeBound() {
        assertThat(split("x*y - u*v", Signs.DIFFERENT_SUM)).singleElement().satisfies(part -> {
            assertThat(part.slots()).containsExactly(0, 1, 2, 3);
            assertThat(part.share()).isEqualTo(1);
        });
    }

    @Test
    void halfAndHalfHalvesTheBoundOnlyIfThereAreTwoSides() {
        assertThat(split("x*y - u*v", Signs.HALF_AND_HALF))
                .extracting(Part::share)
                .containsExactly(0.5, 0.5);
        assertThat(split("-x*y", Signs.HALF_AND_HALF)).extracting(Part::share).containsExactly(1.0);
    }

    private static List<Part> split(String formula, Signs signs) {
        return Part.split(Parser.parse(formula), Formula.parse(formula).items(), signs)
                .orElseThrow();
    }

    private static Map<Term, Double> expand(String formula) {
        return Polynomial.of(Parser.parse(formula)).orElseThrow().terms();
    }

    private static Term plus(String... factors) {
        return new Term(List.of(factors), false);
    }

    private static Term minus(String... factors) {
        return new Term(List.of(factors), true);
    }
}
