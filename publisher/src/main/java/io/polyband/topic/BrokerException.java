package io.polyband.topic;

import org.apache.kafka.common.errors.TimeoutException;

/** Kafka did not answer, or refused. The message is complete in itself, and is shown without a stack trace. */
public final class BrokerException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BrokerException(KafkaSettings kafka, Throwable failure) {
        super("Kafka at " + kafka.bootstrapServers() + describe(failure), failure);
    }

    public boolean isCausedBy(Class<? extends Throwable> type) {
        return type.isInstance(getCause());
    }

    private static String describe(Throwable cause) {
        return cause instanceof TimeoutException
                ? " did not answer in time. Is it running, and do kafka.properties match its security?"
                : " refused: " + cause.getMessage();
    }
}
