/** Up to which time results can be read, as opposed to how far the job has come in working them out. */
@NullMarked
package io.polyband.delivery;

import org.jspecify.annotations.NullMarked;
