/** The one error that stands for a user's mistake, as opposed to a failure while running. */
@NullMarked
package io.polyband.input;

import org.jspecify.annotations.NullMarked;
