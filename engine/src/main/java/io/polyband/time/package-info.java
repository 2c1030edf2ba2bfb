/** Durations and timestamps as users write them, in the configuration, in records and in files. */
@NullMarked
package io.polyband.time;

import org.jspecify.annotations.NullMarked;
