package io.polyband.cli.study;

import io.polyband.band.BandSettings.PolicyName;
import io.polyband.solver.geometric.Backend;
import io.polyband.solver.geometric.DriftLimit;
import io.polyband.solver.geometric.Program;
import io.polyband.solver.geometric.Solution;
import io.polyband.solver.paper.PaperPolicies;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One line of output from {@code solve}, in the paper's words.
 *
 * @param primary each item's band
 * @param secondary each query's ranges, leaving out items that occur only linearly; empty for optimal-refresh
 * @param recomputeRate how often each query is expected to be recomputed; empty for optimal-refresh
 */
record SolveLine(
        String id,
        double cost,
        Map<String, Double> primary,
        List<Map<String, Double>> secondary,
        List<Double> recomputeRate) {

    static SolveLine to(Problem problem) {
        Program program = problem.program();
        Backend backend = PaperPolicies.backend(problem.settings());
        Solution solution =
                problem.settings().policy() == PolicyName.AAO ? backend.solve(program) : backend.solveEach(program);
        Map<String, Double> bands = new LinkedHashMap<>();
        for (int item = 0; item < program.items(); item++) {
            putIfFinite(bands, problem.items().get(item), solution.band(item));
        }
        List<Map<String, Double>> ranges = new ArrayList<>();
        List<Double> rates = new ArrayList<>();
        int index = 0;
        for (int count : program.objective().ranged() ? problem.constraintsOfQueries() : List.<Integer>of()) {
            Map<String, Double> ownRanges = new LinkedHashMap<>();
            double rate = 0;
            for (int end = index + count; index < end; index++) {
                DriftLimit constraint = program.constraints().get(index);
                for (int variable = 0; variable < constraint.polynomial().variables(); variable++) {
                    String item = problem.items().get(constraint.item(variable));
                    putIfFinite(ownRanges, item, solution.range(index, variable));
                }
                rate += solution.recomputeRate(index);
            }
            ranges.add(ownRanges);
            rates.add(rate);
        }
        return new SolveLine(problem.id(), solution.cost(), bands, ranges, rates);
    }

    private static void putIfFinite(Map<String, Double> widths, String item, double width) {
        if (Double.isFinite(width)) {
            widths.merge(item, width, Math::min);
        }
    }
}
