/** One connection to an MQTT broker, the same for both versions of the protocol. Only this package knows the client library. */
@NullMarked
package io.polyband.mqtt;

import org.jspecify.annotations.NullMarked;
