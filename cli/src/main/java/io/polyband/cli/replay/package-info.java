/** The replay command: a recorded trace through either engine, with every result checked and every record counted. The commands that study bands run its local engine too. */
@NullMarked
package io.polyband.cli.replay;

import org.jspecify.annotations.NullMarked;
