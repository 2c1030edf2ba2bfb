package io.polyband.solver.geometric;

import java.util.Arrays;

/**
 * Evaluates {@code G = P(V + c + b) - P(V + c)} and its gradient, for values V, ranges c and bands b.
 *
 * <p>A band can be a billionth of its value, and subtracting the two polynomials would then leave only rounding noise.
 * So each term carries its product so far and that product's drift, factor by factor, and only ever adds. A reverse
 * pass over the same factors gives the gradient. Linear in the number of factors, and not thread-safe.
 */
final class Drift {
    private final Posynomial polynomial;
    private final double[] byBand;
    private final double[] byRange;
    private final double[] productBefore;
    private final double[] driftBefore;

    Drift(Posynomial polynomial) {
        this.polynomial = polynomial;
        byBand = new double[polynomial.variables()];
        byRange = new double[polynomial.variables()];
        productBefore = new double[polynomial.degree()];
        driftBefore = new double[polynomial.degree()];
    }

    double evaluate(double[] values, double[] bands, double[] ranges) {
        Arrays.fill(byBand, 0);
        Arrays.fill(byRange, 0);
        double total = 0;
        for (int term = 0; term < polynomial.terms(); term++) {
            int[] factors = polynomial.factors(term);
            double product = polynomial.coefficient(term);
            double drift = 0;
            for (int at = 0; at < factors.length; at++) {
                int variable = factors[at];
                double edge = values[variable] + ranges[variable];
                productBefore[at] = product;
                driftBefore[at] = drift;
                drift = drift * (edge + bands[variable]) + product * bands[variable];
                product *= edge;
            }
            total += drift;

            double perDrift = 1;
            double perProduct = 0;
            for (int at = factors.length - 1; at >= 0; at--) {
                int variable = factors[at];
                double edge = values[variable] + ranges[variable];
                byBand[variable] += perDrift * (driftBefore[at] + productBefore[at]);
                byRange[variable] += perDrift * driftBefore[at] + perProduct * productBefore[at];
                perProduct = perDrift * bands[variable] + perProduct * edge;
                perDrift *= edge + bands[variable];
            }
        }
        return total;
    }

    /** The derivative by the variable's band, at the last evaluation. */
    double byBand(int variable) {
        return byBand[variable];
    }

    /** The derivative by the variable's range, at the last evaluation. */
    double byRange(int variable) {
        return byRange[variable];
    }
}
