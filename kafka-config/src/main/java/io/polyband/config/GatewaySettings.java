package io.polyband.config;

import io.polyband.mqtt.MqttBroker;
import io.polyband.tls.Tls;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The {@code gateway} section. Only the gateway reads it, so its secrets never reach the job.
 *
 * @param http null if it is switched off
 * @param mqtt null if no broker is configured
 */
public record GatewaySettings(@Nullable Http http, @Nullable Mqtt mqtt, Limits limits) {

    /**
     * The gateway's own server.
     *
     * @param secrets from which tokens are made; the first makes new ones. Without any, no token is asked for.
     * @param revoked devices whose tokens no longer count
     * @param tls null for plain HTTP
     */
    public record Http(
            InetSocketAddress listen,
            List<String> secrets,
            Set<String> revoked,
            @Nullable Tls tls) {
        /** Without the secrets. */
        @Override
        public String toString() {
            return "Http[listen=" + listen + "]";
        }
    }

    /**
     * The user's broker.
     *
     * @param shares into how many sessions the devices' messages are divided
     * @param queueLimit how many messages the broker keeps for a session, before it drops some
     */
    public record Mqtt(MqttBroker broker, int shares, int queueLimit) {}

    /** All but {@code devices} are for one device. */
    public record Limits(int messageBytes, int valuesPerSecond, int channels, int devices) {}
}
