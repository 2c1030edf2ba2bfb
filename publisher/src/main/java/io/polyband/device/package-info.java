/** A device's side of the gateway's protocol, without any network: what it is told, what it says, and under which names. */
@NullMarked
package io.polyband.device;

import org.jspecify.annotations.NullMarked;
