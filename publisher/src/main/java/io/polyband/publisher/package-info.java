/** Publishes ticks from where they arise, sending only those that the job needs. It runs without Flink. */
@NullMarked
package io.polyband.publisher;

import org.jspecify.annotations.NullMarked;
