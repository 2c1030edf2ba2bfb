/** A seeded simulation of the whole protocol in one thread. The job's own plain classes run on a made-up broker, among
 * producers, hosts and topics that misbehave, and every result is checked in exact arithmetic. */
@NullMarked
package io.polyband.benchmark.soak;

import org.jspecify.annotations.NullMarked;
