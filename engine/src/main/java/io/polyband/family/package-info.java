/** Queries that stand for many: their columns and instances, and the records by which their rows come and go. */
@NullMarked
package io.polyband.family;

import org.jspecify.annotations.NullMarked;
