/** Joins events with their keys' fields, in any number of places, and lets them wait for those that are missing. */
@NullMarked
package io.polyband.view.join;

import org.jspecify.annotations.NullMarked;
