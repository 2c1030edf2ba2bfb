/** The one clock of a job, and the epochs into which it cuts the work. Every later stage takes one epoch at a time, so
 * all of them agree on when a query starts and on which time is closed. */
@NullMarked
package io.polyband.epoch;

import org.jspecify.annotations.NullMarked;
