package io.polyband.solver.paper;

import io.polyband.band.BandSettings;
import io.polyband.band.BandSettings.PolicyName;
import io.polyband.band.Policy;
import io.polyband.expression.Expression;
import io.polyband.expression.Formula;
import io.polyband.input.BadInputException;
import io.polyband.query.Query;
import io.polyband.solver.geometric.Backend;
import io.polyband.solver.geometric.DriftLimit;
import io.polyband.solver.geometric.Model;
import io.polyband.solver.geometric.Objective;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes this package's policies from the configuration. */
public final class PaperPolicies {
    private PaperPolicies() {}

    /** A new {@code optimal-refresh}, {@code dual-dab}, {@code aao} or {@code percent} policy, as the settings say. */
    public static Policy create(BandSettings settings) {
        if (settings.policy() == PolicyName.PERCENT) {
            return new PercentPolicy();
        }
        if (!solvesPrograms(settings)) {
            throw new IllegalArgumentException(settings.policy() + " is not one of the paper's policies");
        }
        backend(settings).requireAvailable();
        return new DabPolicy(settings);
    }

    /**
     * Throws a {@link BadInputException} if the chosen solver is missing, or too small for these queries. Passes for a
     * policy that does not use it.
     */
    public static void check(BandSettings settings, List<Query> queries) {
        Backend backend = backend(settings);
        if (backend == Backend.BUILTIN || !solvesPrograms(settings)) {
            return;
        }
        backend.requireAvailable();
        Map<String, Integer> numbers = new HashMap<>();
        List<DriftLimit> all = new ArrayList<>();
        for (Query query : queries.stream().filter(each -> !each.isFamily()).toList()) {
            Expression expression = query.tree();
            List<String> items = Formula.of(expression).items();
            for (Part part : Part.splitInProportion(expression, query.formula().length(), items, settings.signs())) {
                DriftLimit constraint =
                        part.constraint(slot -> numbers.computeIfAbsent(items.get(slot), unseen -> numbers.size()), 1);
                requireFits(settings, List.of(constraint), "query '" + query.id() + "'");
                all.add(constraint);
            }
        }
        if (settings.policy() == PolicyName.AAO) {
            requireFits(settings, all, "aao solves all queries at once");
        }
    }

    /** What the settings' policy minimises for one query. */
    public static Objective objective(BandSettings settings) {
        Model model = settings.model() == BandSettings.Model.MONOTONIC ? Model.MONOTONIC : Model.RANDOM_WALK;
        return settings.policy() == PolicyName.OPTIMAL_REFRESH
                ? Objective.refreshes(model)
                : Objective.totalCost(model, settings.mu());
    }

    public static Backend backend(BandSettings settings) {
        return settings.solver() == BandSettings.Backend.BUILTIN ? Backend.BUILTIN : Backend.JOPTIMIZER;
    }

    /** Whether the settings' policy is one of the three that solve geometric programs. */
    public static boolean solvesPrograms(BandSettings settings) {
        return switch (settings.policy()) {
            case OPTIMAL_REFRESH, DUAL_DAB, AAO -> true;
            case JOINT, PERCENT, EXACT -> false;
        };
    }

    private static void requireFits(BandSettings settings, List<DriftLimit> constraints, String place) {
        try {
            backend(settings).requireFits(objective(settings), constraints);
        } catch (BadInputException tooLarge) {
            throw tooLarge.at(place);
        }
    }
}
