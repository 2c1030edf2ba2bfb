package io.polyband.publisher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** This module's class path has neither Kafka's client nor MQTT's. */
class SlimTest {

    @Test
    void httpNeedsNothingMore() throws IOException {
        List<String> posted = new CopyOnWriteArrayList<>();
        HttpServer gateway = HttpServer.create(new InetSocketAddress(InetAddress.getAllByName("127.0.0.1")[0], 0), 0);
        gateway.createContext("/plant/pump7", exchange -> {
            posted.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(204, -1);
        });
        gateway.start();
        String url = "http://127.0.0.1:" + gateway.getAddress().getPort();
        try (Publisher pump =
                Publisher.toGateway(url, "plant", "pump7").ownTimes().start()) {
            pump.publish("volts", 5, 229.8);
        } finally {
            gateway.stop(0);
        }

        assertThat(posted).containsExactly("{\"ts\":5,\"for\":60000,\"volts\":[229.8,0.0]}");
    }

    @Test
    void theOtherTransportsNameWhatTheyLack() {
        assertThatThrownBy(() -> Publisher.to("127.0.0.1:1", "plant").start())
                .hasMessageContaining("io.polyband:publisher");
        assertThatThrownBy(() -> Publisher.toGateway("mqtt://127.0.0.1:1", "plant", "pump7")
                        .start())
                .hasMessageContaining("hivemq-mqtt-client");
    }
}
