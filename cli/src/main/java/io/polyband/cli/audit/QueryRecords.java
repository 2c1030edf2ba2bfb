package io.polyband.cli.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.audit.Versions;
import io.polyband.config.QueryJson;
import io.polyband.config.Vocabulary;
import io.polyband.input.BadInputException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Reads the queries topic into the known definitions. It comes after the results, so that it holds all of theirs. */
final class QueryRecords implements TopicReader.Visitor {
    private final Versions definitions;
    private long recordsOfPartition;

    private final Vocabulary vocabulary;

    QueryRecords(Versions definitions, Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
        this.definitions = definitions;
    }

    @Override
    public long begin(TopicPartition partition, long firstOffset) {
        recordsOfPartition = 0;
        return firstOffset;
    }

    @Override
    public void accept(ConsumerRecord<byte[], byte[]> record) {
        boolean afterGap = record.offset() > recordsOfPartition++;
        if (record.key() == null) {
            return;
        }
        String id = new String(record.key(), UTF_8);
        try {
            if (record.value() == null) {
                definitions.remove(id);
            } else {
                definitions.put(QueryJson.read(id, record.value(), vocabulary), record.timestamp(), afterGap);
            }
        } catch (BadInputException refused) {
            // The job refused it too, and the query that it would have replaced went on.
        }
    }
}
