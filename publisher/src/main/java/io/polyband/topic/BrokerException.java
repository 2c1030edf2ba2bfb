package io.polyband.topic;

import java.net.UnknownHostException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Kafka did not answer, or refused. The message is complete in itself, and is shown without a stack trace. */
public final class BrokerException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BrokerException(KafkaSettings kafka, Throwable failure) {
        super("Kafka at " + kafka.bootstrapServers() + describe(failure), failure);
    }

    private BrokerException(String message, @Nullable Throwable failure) {
        super(message, failure);
    }

    /** The same failure, after a sentence that says what was tried. */
    public BrokerException about(String attempt) {
        return new BrokerException(attempt + getMessage(), getCause());
    }

    public boolean isCausedBy(Class<? extends Throwable> type) {
        return type.isInstance(getCause());
    }

    private static String describe(Throwable cause) {
        if (cause instanceof UnknownHostException) {
            return " cannot be found: its name does not resolve. Is it running, and is the name right?";
        }
        return cause instanceof TimeoutException
                ? " did not answer in time. Is it running, and do kafka.properties match its security?"
                : " refused: " + cause.getMessage();
    }
}
