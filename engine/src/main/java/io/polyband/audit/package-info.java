/**
 * Judges a job's published results against all of its ticks, late ones included. {@link io.polyband.audit.ResultLedger}
 * tells which results stand, {@link io.polyband.audit.Versions} which formula each answers, and
 * {@link io.polyband.audit.Auditor} takes ticks and results in time order and reports what it finds. Memory grows with
 * the queries and their items, and not with the ticks or results.
 */
@NullMarked
package io.polyband.audit;

import org.jspecify.annotations.NullMarked;
