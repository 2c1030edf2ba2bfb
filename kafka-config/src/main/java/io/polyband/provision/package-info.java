/** Creates and checks a job's topics. */
@NullMarked
package io.polyband.provision;

import org.jspecify.annotations.NullMarked;
