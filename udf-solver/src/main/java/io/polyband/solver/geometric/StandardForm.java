package io.polyband.solver.geometric;

import io.polyband.input.BadInputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A program as a general solver wants it: minimise one sum of monomials while others stay at most 1.
 *
 * <p>The unknowns are the logarithms of each item's span, each constraint's horizon, and each range over its rate. They
 * are relative to a strictly feasible point, so the origin is a good start and the numbers are near 1 at any scale.
 */
final class StandardForm {
    /** A dense interior-point step grows with the third to fourth power of this; 50 items take seconds. */
    static final int MAX_UNKNOWNS = 128;

    static final int MAX_MONOMIALS = 20_000;

    private static final double ROUGHLY = 10;

    /** A coefficient times the unknowns to their powers. */
    record Monomial(double coefficient, Map<Integer, Integer> powers) {}

    private final Program program;
    private final int[] spanUnknowns;
    private final int[] horizonUnknowns;
    private final List<Double> start = new ArrayList<>();
    private final List<Monomial> cost = new ArrayList<>();
    private final List<List<Monomial>> limits = new ArrayList<>();

    StandardForm(Program program) {
        requireFits(program.objective(), program.constraints());
        this.program = program;
        spanUnknowns = new int[program.items()];
        horizonUnknowns = new int[program.constraints().size()];
        Arrays.fill(horizonUnknowns, -1);
        double[] spans = new double[spanUnknowns.length];
        double[] horizons = new double[horizonUnknowns.length];
        findStart(spans, horizons);
        for (int item = 0; item < spans.length; item++) {
            spanUnknowns[item] = Double.isFinite(spans[item]) ? unknown(spans[item]) : -1;
            if (spanUnknowns[item] >= 0) {
                cost.add(exits(1, spanUnknowns[item]));
            }
        }
        for (int index = 0; index < horizonUnknowns.length; index++) {
            addConstraint(index, horizons[index]);
        }
    }

    static void requireFits(Objective objective, List<DriftLimit> constraints) {
        Set<Integer> items = new HashSet<>();
        int others = 0;
        double monomials = 0;
        for (DriftLimit constraint : constraints) {
            Posynomial polynomial = constraint.polynomial();
            others += objective.ranged() && !polynomial.isLinear() ? 1 : 0;
            for (int variable = 0; variable < polynomial.variables(); variable++) {
                items.add(constraint.item(variable));
                others += objective.ranged() && polynomial.isCurvedIn(variable) ? 1 : 0;
            }
            for (int term = 0; term < polynomial.terms(); term++) {
                monomials += Math.pow(objective.ranged() ? 3 : 2, polynomial.factors(term).length);
            }
        }
        if (items.size() + others > MAX_UNKNOWNS) {
            throw tooLarge(MAX_UNKNOWNS + " unknowns (bands, ranges and recomputation rates)", items.size() + others);
        }
        if (monomials > MAX_MONOMIALS) {
            throw tooLarge(MAX_MONOMIALS + " monomials once the drift is multiplied out", Math.round(monomials));
        }
    }

    private static BadInputException tooLarge(String limit, long size) {
        return new BadInputException("joptimizer takes at most " + limit + ", and this problem has " + size
                + ". Set bands.solver to builtin, which has no such limit.");
    }

    /** A rough answer for each query alone, shortened until every bound holds with room to spare. */
    private void findStart(double[] spans, double[] horizons) {
        Arrays.fill(spans, Double.POSITIVE_INFINITY);
        for (int index = 0; index < horizons.length; index++) {
            OneQuery query = new OneQuery(program, program.constraints().get(index));
            query.solve(ROUGHLY);
            query.limit(spans);
            horizons[index] = query.horizon() / 4;
        }
        Arrays.setAll(spans, item -> spans[item] / 4);
    }

    private void addConstraint(int index, double horizon) {
        DriftLimit constraint = program.constraints().get(index);
        Posynomial polynomial = constraint.polynomial();
        int[] rangeUnknowns = new int[polynomial.variables()];
        Arrays.fill(rangeUnknowns, -1);
        // At mu = 0 nothing would hold a horizon up, and each range is simply its band.
        boolean priced = program.objective().mu() > 0;
        for (int variable = 0; variable < rangeUnknowns.length; variable++) {
            int item = constraint.item(variable);
            if (program.objective().ranged() && polynomial.isCurvedIn(variable)) {
                rangeUnknowns[variable] = priced ? addRange(index, item, horizon) : spanUnknowns[item];
            }
        }
        Map<Map<Integer, Integer>, Double> drift = new LinkedHashMap<>();
        for (int term = 0; term < polynomial.terms(); term++) {
            multiplyOut(constraint, term, rangeUnknowns)
                    .forEach(monomial -> drift.merge(monomial.powers(), monomial.coefficient(), Double::sum));
        }
        limits.add(drift.entrySet().stream()
                .filter(entry -> entry.getValue() > 0)
                .map(entry -> new Monomial(entry.getValue() / constraint.bound(), entry.getKey()))
                .toList());
    }

    private int addRange(int index, int item, double horizon) {
        if (horizonUnknowns[index] < 0) {
            horizonUnknowns[index] = unknown(horizon);
            cost.add(exits(program.objective().mu(), horizonUnknowns[index]));
        }
        int range = unknown(2 * Math.max(start.get(spanUnknowns[item]), horizon));
        limits.add(List.of(ratio(spanUnknowns[item], range)));
        limits.add(List.of(ratio(horizonUnknowns[index], range)));
        return range;
    }

    /** The monomials of one term of {@code P(V + c + b)} that hold a band; the others cancel with {@code P(V + c)}. */
    private List<Monomial> multiplyOut(DriftLimit constraint, int term, int[] rangeUnknowns) {
        List<Monomial> withoutBand =
                List.of(new Monomial(constraint.polynomial().coefficient(term), Map.of()));
        List<Monomial> withBand = List.of();
        for (int variable : constraint.polynomial().factors(term)) {
            int item = constraint.item(variable);
            List<Monomial> nextWithBand = atEdge(withBand, item, rangeUnknowns[variable]);
            withBand.forEach(monomial -> nextWithBand.add(times(monomial, item, spanUnknowns[item])));
            withoutBand.forEach(monomial -> nextWithBand.add(times(monomial, item, spanUnknowns[item])));
            withBand = nextWithBand;
            withoutBand = atEdge(withoutBand, item, rangeUnknowns[variable]);
        }
        return withBand;
    }

    private List<Monomial> atEdge(List<Monomial> monomials, int item, int rangeUnknown) {
        List<Monomial> product = new ArrayList<>();
        for (Monomial monomial : monomials) {
            product.add(new Monomial(monomial.coefficient() * program.value(item), monomial.powers()));
            if (rangeUnknown >= 0) {
                product.add(times(monomial, item, rangeUnknown));
            }
        }
        return product;
    }

    private Monomial times(Monomial monomial, int item, int unknown) {
        Map<Integer, Integer> powers = new LinkedHashMap<>(monomial.powers());
        powers.merge(unknown, 1, Integer::sum);
        return new Monomial(monomial.coefficient() * program.rate(item) * start.get(unknown), powers);
    }

    private Monomial exits(double weight, int unknown) {
        Model model = program.objective().model();
        return new Monomial(weight * model.exits(start.get(unknown)), Map.of(unknown, -model.exponent()));
    }

    private Monomial ratio(int numerator, int denominator) {
        return new Monomial(start.get(numerator) / start.get(denominator), Map.of(numerator, 1, denominator, -1));
    }

    private int unknown(double startsAt) {
        start.add(startsAt);
        return start.size() - 1;
    }

    int unknowns() {
        return start.size();
    }

    List<Monomial> cost() {
        return cost;
    }

    List<List<Monomial>> limits() {
        return limits;
    }

    /** Reads a solver's answer back. */
    Solution solution(double[] logarithms) {
        double[] spans = read(spanUnknowns, logarithms, Double.POSITIVE_INFINITY);
        return new Projection(program).apply(spans, read(horizonUnknowns, logarithms, 0));
    }

    private double[] read(int[] unknowns, double[] logarithms, double ifAbsent) {
        return Arrays.stream(unknowns)
                .mapToDouble(unknown -> unknown < 0 ? ifAbsent : start.get(unknown) * Math.exp(logarithms[unknown]))
                .toArray();
    }
}
