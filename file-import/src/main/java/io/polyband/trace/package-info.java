/** Reads ticks and events from users' files. A table's layout is worked out from its first rows and reported; what the file cannot settle is never guessed, but asked for by the name of a flag. */
@NullMarked
package io.polyband.trace;

import org.jspecify.annotations.NullMarked;
