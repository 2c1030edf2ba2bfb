package io.polyband.solver.paper;

import io.polyband.filter.Band;
import io.polyband.query.Bound;
import io.polyband.solver.geometric.Backend;
import io.polyband.solver.geometric.DriftLimit;
import io.polyband.solver.geometric.Objective;
import io.polyband.solver.geometric.Program;
import io.polyband.solver.geometric.Solution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** States polynomial queries as geometric programs, and reads the solutions back as bands. Not thread-safe. */
final class PolynomialBands {
    private final Objective objective;
    private final Backend backend;
    private final Allowance allowance = new Allowance();

    /**
     * The absolute bound that stands in for a query's own. The paper knows no percent bounds, which shrink with the
     * value. While no item moves by more than {@code leeway} times its band, the value moves by no more than
     * {@code leeway * bound}, and this bound is low enough to allow for that.
     */
    private record Budget(Assignment assignment, double bound, double leeway) {}

    /** One query's use of an item. */
    private record Use(Assignment assignment, int slot) {}

    PolynomialBands(Objective objective, Backend backend) {
        this.objective = objective;
        this.backend = backend;
    }

    /** Solves each of the assignment's parts on its own. */
    void assign(Assignment assignment) {
        Budget budget = budget(assignment);
        if (budget.bound() <= 0) {
            assignment.requireEveryChange();
            return;
        }
        assignment.clear();
        for (Part part : assignment.parts) {
            double[] values = new double[part.slots().size()];
            double[] rates = new double[values.length];
            Arrays.setAll(values, variable -> assignment.sources[part.slots().get(variable)].value());
            Arrays.setAll(rates, variable -> assignment.rates[part.slots().get(variable)]);
            DriftLimit constraint = new DriftLimit(part.polynomial(), part.share() * budget.bound());
            Program program = new Program(objective, values, rates, List.of(constraint));
            adopt(budget, part, backend.solve(program), 0);
        }
    }

    /** Solves all parts of all assignments in one program. */
    void assignTogether(List<Assignment> assignments) {
        List<Budget> budgets = assignments.stream()
                .map(this::budget)
                .filter(budget -> budget.bound() > 0)
                .toList();
        if (budgets.isEmpty()) {
            return;
        }
        Solution solution = backend.solve(program(budgets));
        int index = 0;
        for (Budget budget : budgets) {
            budget.assignment().clear();
            for (Part part : budget.assignment().parts) {
                adopt(budget, part, solution, index++);
            }
        }
    }

    private Program program(List<Budget> budgets) {
        Map<TrackedItem, Integer> numbers = new HashMap<>();
        List<Use> items = new ArrayList<>();
        List<DriftLimit> constraints = new ArrayList<>();
        for (Budget budget : budgets) {
            Assignment assignment = budget.assignment();
            for (Part part : assignment.parts) {
                constraints.add(part.constraint(
                        slot -> numbers.computeIfAbsent(assignment.sources[slot], unseen -> {
                            items.add(new Use(assignment, slot));
                            return items.size() - 1;
                        }),
                        budget.bound()));
            }
        }
        return new Program(
                objective,
                items.stream()
                        .mapToDouble(
                                item -> item.assignment().sources[item.slot()].value())
                        .toArray(),
                items.stream()
                        .mapToDouble(item -> item.assignment().rates[item.slot()])
                        .toArray(),
                constraints);
    }

    private Budget budget(Assignment assignment) {
        allowance.centreOn(assignment);
        Bound bound = assignment.query.bound();
        if (!bound.isPercent()) {
            return new Budget(assignment, allowance.usable(bound.floor()), Double.POSITIVE_INFINITY);
        }
        double share = bound.percent() / 100;
        double size = Math.abs(allowance.value());
        if (!objective.ranged()) {
            return new Budget(assignment, allowance.usable(bound.at(size)), 0);
        }
        // Leeway narrows every band by the factor 1 + share * leeway, and saves recomputations: the paper's trade.
        double leeway = Math.max(1, objective.model().bestSpan(objective.mu(), assignment.size() * share));
        double least = share * size / (1 + share * leeway);
        if (least >= bound.floor()) {
            return new Budget(assignment, allowance.usable(least), leeway);
        }
        // The floor holds at any value. Recompute only once the percentage may have grown well past it.
        double belowFloor = Math.max(0, 1 / share - size / bound.floor());
        return new Budget(assignment, allowance.usable(bound.floor()), leeway + belowFloor);
    }

    private void adopt(Budget budget, Part part, Solution solution, int index) {
        Assignment assignment = budget.assignment();
        Bound bound = assignment.query.bound();
        double[] narrowing = solution.narrowing(index);
        for (int variable = 0; variable < narrowing.length; variable++) {
            int slot = part.slots().get(variable);
            double value = assignment.sources[slot].value();
            double band = solution.band(index, variable);
            double range = solution.range(index, variable);
            // A polynomial only gets steeper away from zero, so on the near side the band stays safe beyond its range.
            double high = Math.abs(value) + range;
            double low = -high;
            double leeway = budget.leeway() * band;
            double shrink = narrowing[variable];
            if (budget.bound() > bound.floor()) {
                low = Math.max(low, value - leeway);
                high = Math.min(high, value + leeway);
                shrink += bound.percent() / 100;
            }
            assignment.require(slot, new Band(band, 0, low, high, shrink), Math.min(range, leeway));
        }
    }
}
