package io.polyband.job.intake;

import io.polyband.clock.Bookmark;
import java.io.IOException;
import java.util.Objects;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The connector's split, which also remembers the id of the topic that its offset belongs to. */
final class BookmarkSplit extends KafkaPartitionSplit {
    private final @Nullable String topicId;

    BookmarkSplit(TopicPartition partition, Bookmark bookmark) {
        super(partition, bookmark.offset());
        topicId = bookmark.topicId();
    }

    static Bookmark bookmarkOf(KafkaPartitionSplit split) {
        return new Bookmark(split instanceof BookmarkSplit ours ? ours.topicId : null, split.getStartingOffset());
    }

    /** Writes our own form, and also reads the connector's, which state of format 1 holds. */
    record Serializer(SimpleVersionedSerializer<KafkaPartitionSplit> connector)
            implements SimpleVersionedSerializer<KafkaPartitionSplit> {

        /** Far above any of the connector's. */
        private static final int VERSION = 1_002;

        @Override
        public int getVersion() {
            return VERSION;
        }

        @Override
        public byte[] serialize(KafkaPartitionSplit split) throws IOException {
            DataOutputSerializer out = new DataOutputSerializer(64);
            out.writeUTF(split.getTopic());
            out.writeInt(split.getPartition());
            out.writeUTF(Objects.requireNonNullElse(bookmarkOf(split).topicId(), ""));
            out.writeLong(split.getStartingOffset());
            return out.getCopyOfBuffer();
        }

        @Override
        public KafkaPartitionSplit deserialize(int version, byte[] bytes) throws IOException {
            if (version != VERSION) {
                return connector.deserialize(version, bytes);
            }
            DataInputDeserializer in = new DataInputDeserializer(bytes);
            TopicPartition partition = new TopicPartition(in.readUTF(), in.readInt());
            String topicId = in.readUTF();
            return new BookmarkSplit(partition, new Bookmark(topicId.isEmpty() ? null : topicId, in.readLong()));
        }
    }
}
