package io.polyband.job.intake;

import io.polyband.record.DeadLetter;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The record that a tick came in, in case the filter has to make a dead letter of it. */
@SuppressWarnings("ArrayRecordComponent") // It is never changed or compared.
public record RawRecord(String topic, int partition, long offset, byte @Nullable [] key, byte[] value) {

    static RawRecord of(ConsumerRecord<byte[], byte[]> record) {
        return new RawRecord(record.topic(), record.partition(), record.offset(), record.key(), record.value());
    }

    public DeadLetter toDeadLetter(String reason) {
        return DeadLetter.of(new ConsumerRecord<>(topic, partition, offset, key, value), reason);
    }
}
