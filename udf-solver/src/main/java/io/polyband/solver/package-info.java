/** The policies that choose bands, and the solvers behind them. {@link io.polyband.solver.Policies} makes each. */
@NullMarked
package io.polyband.solver;

import org.jspecify.annotations.NullMarked;
