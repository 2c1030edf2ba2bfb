/** Learns the period and the phase of a key that changes by the clock. Times are in slides, counted from its last look-up. */
@NullMarked
package io.polyband.view.schedule;

import org.jspecify.annotations.NullMarked;
