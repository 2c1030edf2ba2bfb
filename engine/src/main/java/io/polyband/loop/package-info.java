/** The whole feedback loop in one thread, on ticks in time order, and the check of its results against the true values. */
@NullMarked
package io.polyband.loop;

import org.jspecify.annotations.NullMarked;
