package io.polyband.mqtt;

import io.polyband.input.BadInputException;
import io.polyband.tls.Tls;
import java.net.URI;
import java.net.URISyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Where a broker is, and how to log in.
 *
 * @param tls null for plain TCP
 */
public record MqttBroker(
        String host,
        int port,
        Version version,
        @Nullable String username,
        @Nullable String password,
        @Nullable Tls tls) {
    private static final int PLAIN_PORT = 1883;
    private static final int TLS_PORT = 8883;

    /** Of the protocol. */
    public enum Version {
        V3,
        V5;

        public static Version parse(String text) {
            return switch (text) {
                case "3.1.1" -> V3;
                case "5", "5.0" -> V5;
                default -> throw new BadInputException("MQTT's version is 3.1.1 or 5");
            };
        }
    }

    /** From {@code mqtt://HOST:PORT} or {@code mqtts://HOST:PORT}. No error quotes the address, which may hold a password. */
    @SuppressWarnings("UnusedException")
    public static MqttBroker at(
            String url, Version version, @Nullable String username, @Nullable String password, Tls tls) {
        URI address;
        try {
            address = new URI(url);
        } catch (URISyntaxException e) {
            address = URI.create("");
        }
        boolean secure = "mqtts".equals(address.getScheme());
        if (!(secure || "mqtt".equals(address.getScheme()))
                || address.getHost() == null
                || address.getUserInfo() != null) {
            throw new BadInputException("expected mqtt://HOST:PORT or mqtts://HOST:PORT, with no login in it");
        }
        if (!secure && !tls.equals(Tls.DEFAULT)) {
            throw new BadInputException("certificates go with mqtts://, and mqtt:// is not encrypted");
        }
        if (password != null && username == null) {
            throw new BadInputException("a password needs a user name");
        }
        int port = address.getPort() >= 0 ? address.getPort() : secure ? TLS_PORT : PLAIN_PORT;
        return new MqttBroker(address.getHost(), port, version, username, password, secure ? tls : null);
    }

    /** Without the login. */
    @Override
    public String toString() {
        return "the MQTT broker at " + host + ":" + port;
    }
}
