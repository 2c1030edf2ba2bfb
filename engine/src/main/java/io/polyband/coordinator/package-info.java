/** Turns the sources' statements into results by interval arithmetic. It knows nothing of how bands are chosen. */
@NullMarked
package io.polyband.coordinator;

import org.jspecify.annotations.NullMarked;
