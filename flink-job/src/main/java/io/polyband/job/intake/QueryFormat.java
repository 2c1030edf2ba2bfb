package io.polyband.job.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.config.QueryJson;
import io.polyband.input.BadInputException;
import io.polyband.job.wire.Intake;
import io.polyband.job.wire.WireTypes;
import io.polyband.record.DeadLetter;
import io.polyband.timeline.QueryChange;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Reads a record of the queries topic as a change. One that is not valid is also a dead letter. */
final class QueryFormat implements KafkaRecordDeserializationSchema<Intake> {
    private static final long serialVersionUID = 1L;

    private final Set<String> fileIds;

    QueryFormat(Set<String> fileIds) {
        this.fileIds = fileIds;
    }

    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Intake> out) {
        read(record).forEach(out::collect);
    }

    List<Intake> read(ConsumerRecord<byte[], byte[]> record) {
        if (record.key() == null) {
            return List.of(new Intake.Unreadable(DeadLetter.of(record, "a query's record needs its id as the key")));
        }
        String id = new String(record.key(), UTF_8);
        if (fileIds.contains(id)) {
            String reason = "the query '" + id + "' belongs to the configuration file, and only it can change it";
            // If the id was a live query's before the file took it, that query has ended.
            return List.of(
                    new Intake.Unreadable(DeadLetter.of(record, reason)), new Intake.Change(QueryChange.remove(id)));
        }
        try {
            return List.of(new Intake.Change(
                    record.value() == null
                            ? QueryChange.remove(id)
                            : QueryChange.put(QueryJson.read(id, record.value()))));
        } catch (BadInputException e) {
            DeadLetter letter = DeadLetter.of(record, e.getMessage());
            return List.of(new Intake.Unreadable(letter), new Intake.Change(QueryChange.refuse(id, letter.reason())));
        }
    }

    @Override
    public TypeInformation<Intake> getProducedType() {
        return WireTypes.INTAKE;
    }
}
