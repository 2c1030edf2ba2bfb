/** The policies of Shah and Ramamritham's paper, and the practitioner's {@code percent}, which {@code joint} is measured against. They turn formulas into geometric programs, and fall back on interval arithmetic where a formula is no polynomial. */
@NullMarked
package io.polyband.solver.paper;

import org.jspecify.annotations.NullMarked;
