/** Polyband's topics: their names and creation, the settings of their clients, and ways to follow them. */
@NullMarked
package io.polyband.topic;

import org.jspecify.annotations.NullMarked;
