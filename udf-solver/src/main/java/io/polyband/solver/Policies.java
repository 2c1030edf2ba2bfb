package io.polyband.solver;

import io.polyband.band.BandSettings;
import io.polyband.band.ExactPolicy;
import io.polyband.band.Policy;
import io.polyband.input.BadInputException;
import io.polyband.query.Query;
import io.polyband.solver.joint.Choices;
import io.polyband.solver.joint.JointPolicy;
import io.polyband.solver.paper.PaperPolicies;
import java.util.List;

/** The one place that knows every policy. */
public final class Policies {

    private Policies() {}

    /** A fresh policy, or a {@link BadInputException} if the settings ask for something that is not installed. */
    public static Policy create(BandSettings settings) {
        return switch (settings.policy()) {
            case EXACT -> new ExactPolicy();
            case JOINT -> new NearAlerts(new Choices(new JointPolicy(settings.resultCost())));
            case OPTIMAL_REFRESH, DUAL_DAB, AAO, PERCENT -> new NearAlerts(PaperPolicies.create(settings));
        };
    }

    /** The same for a caller that does not watch over its policy: a failure gives band 0 and a warning. */
    public static Policy createFailSafe(BandSettings settings) {
        return new FailSafe(() -> create(settings));
    }

    /** Throws a {@link BadInputException} if the settings' solver is not installed, or too small for these queries. */
    public static void check(BandSettings settings, List<Query> queries) {
        PaperPolicies.check(settings, queries);
    }
}
