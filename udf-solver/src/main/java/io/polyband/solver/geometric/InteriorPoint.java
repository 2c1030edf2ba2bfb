package io.polyband.solver.geometric;

import com.joptimizer.exception.JOptimizerException;
import com.joptimizer.functions.ConvexMultivariateRealFunction;
import com.joptimizer.functions.LinearMultivariateRealFunction;
import com.joptimizer.functions.LogTransformedPosynomial;
import com.joptimizer.optimizers.JOptimizer;
import com.joptimizer.optimizers.OptimizationRequest;
import io.polyband.solver.geometric.StandardForm.Monomial;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Hands a program to JOptimizer. No other class names that library, so all others load without it. */
final class InteriorPoint {
    private static final double TOLERANCE = 1e-6;

    /** The library warns of each slow step, hundreds of times a solve. Held here so that the level is kept. */
    private static final Logger LIBRARY_LOG = Logger.getLogger("com.joptimizer");

    static {
        LIBRARY_LOG.setLevel(Level.OFF);
    }

    private InteriorPoint() {}

    static Solution solve(Program program) {
        StandardForm form = new StandardForm(program);
        OptimizationRequest request = new OptimizationRequest();
        request.setF0(logarithmOf(form.cost(), form.unknowns()));
        request.setFi(form.limits().stream()
                .map(limit -> logarithmOf(limit, form.unknowns()))
                .toArray(ConvexMultivariateRealFunction[]::new));
        request.setInitialPoint(new double[form.unknowns()]);
        request.setInteriorPointMethod(JOptimizer.PRIMAL_DUAL_METHOD);
        request.setTolerance(TOLERANCE);
        request.setToleranceFeas(TOLERANCE);

        JOptimizer optimizer = new JOptimizer();
        optimizer.setOptimizationRequest(request);
        try {
            optimizer.optimize();
        } catch (JOptimizerException failure) {
            ArithmeticException unsolved = new ArithmeticException("joptimizer gave up: " + failure.getMessage());
            unsolved.initCause(failure);
            throw unsolved;
        }
        return form.solution(optimizer.getOptimizationResponse().getSolution());
    }

    private static ConvexMultivariateRealFunction logarithmOf(List<Monomial> sum, int unknowns) {
        double[][] powers = new double[sum.size()][unknowns];
        double[] logCoefficients = new double[sum.size()];
        for (int index = 0; index < sum.size(); index++) {
            double[] row = powers[index];
            sum.get(index).powers().forEach((unknown, power) -> row[unknown] = power);
            logCoefficients[index] = Math.log(sum.get(index).coefficient());
        }
        return sum.size() == 1
                ? new LinearMultivariateRealFunction(powers[0], logCoefficients[0])
                : new LogTransformedPosynomial(powers, logCoefficients);
    }
}
