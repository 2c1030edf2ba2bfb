/** The commands that study bands rather than run them: {@code solve} for one program, {@code explain} for one policy's bands, and {@code compare} for all policies and two baselines on one trace. */
@NullMarked
package io.polyband.cli.study;

import org.jspecify.annotations.NullMarked;
