/**
 * How fast the whole job is on a real broker: its throughput beside conflation and Flink SQL, its latency, its recovery
 * after a restart, and its growth with size.
 */
@NullMarked
package io.polyband.benchmark.speed;

import org.jspecify.annotations.NullMarked;
