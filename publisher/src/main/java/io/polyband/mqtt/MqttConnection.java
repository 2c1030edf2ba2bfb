package io.polyband.mqtt;

import com.hivemq.client.mqtt.MqttClient;
import com.hivemq.client.mqtt.MqttClientBuilder;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import io.polyband.tls.Tls;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A connection that stays closed once it is lost, so that its owner learns of each gap in which messages may have been.
 * Thread-safe.
 */
public final class MqttConnection implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    /**
     * What a client asks of the broker.
     *
     * @param durable whether the broker is to keep messages for it while it is away
     */
    public record Session(
            String clientId,
            boolean durable,
            Duration keepAlive,
            @Nullable Will will) {}

    /** What the broker is to publish if the connection breaks. */
    public record Will(String topic, String text) {}

    /**
     * A message. A durable session is sent it again unless it is acknowledged.
     *
     * @param replayed whether it is an old one that the broker had retained
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never changed or compared.
    public record Delivery(String topic, byte[] payload, boolean replayed, Runnable acknowledge) {}

    /** What differs between the versions. */
    interface Dialect {
        /** Answers whether the broker still had the session. */
        CompletableFuture<Boolean> connect(MqttBroker broker, Session session);

        CompletableFuture<?> subscribe(String filter, MqttQos qos);

        CompletableFuture<?> publish(String topic, byte[] payload, boolean retain, MqttQos qos);

        CompletableFuture<?> disconnect();
    }

    private final MqttBroker broker;
    private final Dialect dialect;
    private final CompletableFuture<String> lost = new CompletableFuture<>();
    private boolean resumed;

    private MqttConnection(MqttBroker broker, String clientId, Executor thread, Consumer<Delivery> out) {
        this.broker = broker;
        MqttClientBuilder client = MqttClient.builder()
                .identifier(clientId)
                .serverHost(broker.host())
                .serverPort(broker.port())
                .addDisconnectedListener(context -> lost.complete(reason(context.getCause())));
        Tls tls = broker.tls();
        if (tls != null) {
            client = client.sslConfig()
                    .trustManagerFactory(tls.trusted())
                    .keyManagerFactory(tls.identity())
                    .applySslConfig();
        }
        dialect = switch (broker.version()) {
            case V3 -> new Dialect3(client, thread, out);
            case V5 -> new Dialect5(client, thread, out);
        };
    }

    /** Connects. {@code out} is called on {@code thread} with each message, in order, even before this returns. */
    public static MqttConnection open(MqttBroker broker, Session session, Executor thread, Consumer<Delivery> out)
            throws IOException {
        MqttConnection connection = new MqttConnection(broker, session.clientId(), thread, out);
        CompletableFuture<Boolean> connecting = connection.dialect.connect(broker, session);
        try {
            connection.resumed = connection.await(connecting);
        } catch (IOException e) {
            var unused = connecting.thenCompose(late -> connection.dialect.disconnect());
            throw e;
        }
        return connection;
    }

    /** Whether the broker had kept the session. */
    public boolean resumed() {
        return resumed;
    }

    /** Throws if the connection has been lost. */
    public void check() throws IOException {
        if (lost.isDone()) {
            throw new IOException(broker + ": " + lost.join());
        }
    }

    /** Unless {@code acknowledged}, messages come at most once. */
    public void subscribe(String filter, boolean acknowledged) throws IOException {
        await(dialect.subscribe(filter, acknowledged ? MqttQos.AT_LEAST_ONCE : MqttQos.AT_MOST_ONCE));
    }

    /** Publishes at least once. */
    public CompletableFuture<?> publish(String topic, byte[] payload, boolean retain) {
        return dialect.publish(topic, payload, retain, MqttQos.AT_LEAST_ONCE);
    }

    /** Publishes with no acknowledgement, and so however few the broker lets wait for one. It is lost only with the connection. */
    public CompletableFuture<?> publishUnacknowledged(String topic, byte[] payload, boolean retain) {
        return dialect.publish(topic, payload, retain, MqttQos.AT_MOST_ONCE);
    }

    /** Waits for the broker's answer, or for the loss of the connection. */
    public <T> T await(CompletableFuture<T> answer) throws IOException {
        try {
            CompletableFuture.anyOf(answer, lost).get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
            if (!answer.isDone()) {
                check();
            }
            return answer.get();
        } catch (ExecutionException e) {
            throw new IOException(broker + ": " + reason(e), e);
        } catch (TimeoutException e) {
            throw new IOException(broker + " did not answer in time", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted while waiting for " + broker, e);
        }
    }

    /** Leaves in good order, so that the will is not published. */
    @Override
    public void close() {
        dialect.disconnect()
                .handle((done, failure) -> true)
                .completeOnTimeout(false, 2, TimeUnit.SECONDS)
                .join();
    }

    private static String reason(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    }
}
