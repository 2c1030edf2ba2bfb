/**
 * The formula language: its syntax tree and parser, and the evaluation of a formula at a point and over intervals.
 * Formulas are evaluated as written, never expanded, and every interval is rounded outwards.
 */
@NullMarked
package io.polyband.expression;

import org.jspecify.annotations.NullMarked;
