/** The geometric programs of Shah and Ramamritham's <i>Handling Non-linear Polynomial Queries over Dynamic Data</i>, and two back ends that solve them. Items are numbered here; nothing in this package knows of formulas, signs or time. */
@NullMarked
package io.polyband.solver.geometric;

import org.jspecify.annotations.NullMarked;
