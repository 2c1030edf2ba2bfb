/** The gateway between devices, which speak MQTT or HTTP, and the job's topics. All that it must remember is in Kafka. */
@NullMarked
package io.polyband.cli.gateway;

import org.jspecify.annotations.NullMarked;
