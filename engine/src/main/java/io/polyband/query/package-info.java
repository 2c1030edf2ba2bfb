/** What a user asks for: a formula, the error that it may have, and thresholds to watch. */
@NullMarked
package io.polyband.query;

import org.jspecify.annotations.NullMarked;
