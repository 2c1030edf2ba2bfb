package io.polyband.solver.paper;

import io.polyband.band.BandSettings.Signs;
import io.polyband.expression.Expression;
import io.polyband.solver.geometric.DriftLimit;
import io.polyband.solver.geometric.Posynomial;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;

/**
 * A polynomial with positive coefficients that answers for a share of a query's bound. If every part of a query drifts
 * by no more than its share, the query drifts by no more than its bound.
 *
 * @param slots for each of the polynomial's variables, the place of its item in the list that the part was split with
 */
public record Part(Posynomial polynomial, List<Integer> slots, double share) {
    // What a policy allows to any formula, and to each of its characters on top.
    private static final long BASE_EFFORT = 2_000;
    private static final long EFFORT_PER_CHARACTER = 50;
    private static final long BASE_FACTORS = 256;
    private static final long FACTORS_PER_CHARACTER = 4;

    /**
     * Expands a formula to {@code P1 - P2} and applies one of the paper's heuristics. Different Sum gives the one part
     * {@code P1 + P2}. Half and Half gives each side half of the bound, or all of it if the other side is empty.
     *
     * @param items a list that holds every item of the formula
     * @return empty if the formula is no polynomial, or expands past 20,000 terms or degree 32
     */
    public static Optional<List<Part>> split(Expression formula, List<String> items, Signs signs) {
        return Polynomial.of(formula).map(expanded -> split(expanded, items, signs));
    }

    /**
     * The same for a policy, which holds many formulas and solves each again and again. There are no parts if the
     * expansion is out of proportion to the formula's length in characters.
     */
    static List<Part> splitInProportion(Expression formula, int length, List<String> items, Signs signs) {
        return Polynomial.of(formula, BASE_EFFORT + EFFORT_PER_CHARACTER * length)
                .filter(expanded -> expanded.factors() <= BASE_FACTORS + FACTORS_PER_CHARACTER * length)
                .map(expanded -> split(expanded, items, signs))
                .orElse(List.of());
    }

    private static List<Part> split(Polynomial expanded, List<String> items, Signs signs) {
        Map<String, Integer> slots = new HashMap<>();
        items.forEach(item -> slots.put(item, slots.size()));
        Map<Boolean, List<Map.Entry<Polynomial.Term, Double>>> sides = expanded.terms().entrySet().stream()
                .collect(Collectors.groupingBy(
                        term -> signs == Signs.HALF_AND_HALF && term.getKey().negative(),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return sides.values().stream()
                .map(side -> of(side, slots, 1.0 / sides.size()))
                .toList();
    }

    private static Part of(List<Map.Entry<Polynomial.Term, Double>> terms, Map<String, Integer> slots, double share) {
        Map<Integer, Integer> variables = new LinkedHashMap<>();
        Posynomial.Builder polynomial = Posynomial.builder();
        for (Map.Entry<Polynomial.Term, Double> term : terms) {
            int[] factors = term.getKey().factors().stream()
                    .map(item -> Objects.requireNonNull(slots.get(item), item))
                    .mapToInt(slot -> variables.computeIfAbsent(slot, unseen -> variables.size()))
                    .toArray();
            polynomial.term(term.getValue(), factors);
        }
        return new Part(polynomial.build(), List.copyOf(variables.keySet()), share);
    }

    /** This part's constraint, given the program's item for each slot and the whole query's bound. */
    public DriftLimit constraint(IntUnaryOperator numbering, double bound) {
        return new DriftLimit(
                polynomial, slots.stream().mapToInt(numbering::applyAsInt).toArray(), share * bound);
    }
}
