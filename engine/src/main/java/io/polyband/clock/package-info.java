/** Which time is closed. Readers gather facts about their partitions, and {@link io.polyband.clock.TickClock} decides. */
@NullMarked
package io.polyband.clock;

import org.jspecify.annotations.NullMarked;
