/** A running publisher: its clock and threads, and its ways to the job, through Kafka or a gateway. */
@NullMarked
package io.polyband.outlet;

import org.jspecify.annotations.NullMarked;
