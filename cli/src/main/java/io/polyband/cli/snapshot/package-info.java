/** Every query's result as of one time, with the reader's rules applied. */
@NullMarked
package io.polyband.cli.snapshot;

import org.jspecify.annotations.NullMarked;
