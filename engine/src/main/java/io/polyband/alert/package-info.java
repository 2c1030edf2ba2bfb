/**
 * Turns the verdicts in results into changes that someone can act on: one for each new verdict that has held for its alert's
 * {@code for}.
 */
@NullMarked
package io.polyband.alert;

import org.jspecify.annotations.NullMarked;
