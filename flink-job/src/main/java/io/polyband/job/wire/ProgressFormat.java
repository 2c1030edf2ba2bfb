package io.polyband.job.wire;

import io.polyband.clock.Progress;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** A reader's progress on its way to a lane. It is never stored. */
final class ProgressFormat {
    private ProgressFormat() {}

    static void write(Progress progress, DataOutput out) throws IOException {
        out.writeLong(progress.at());
        out.writeLong(progress.latest());
        Parts.writeList(progress.topicSizes(), (size, to) -> to.writeInt(size), out);
        Parts.writeList(progress.partitions(), ProgressFormat::writePartition, out);
        Parts.writeList(progress.loss().ranks(), (rank, to) -> to.writeInt(rank), out);
        out.writeLong(progress.loss().until());
    }

    static Progress read(DataInput in) throws IOException {
        return new Progress(
                in.readLong(),
                in.readLong(),
                Parts.readList(DataInput::readInt, in),
                Parts.readList(ProgressFormat::readPartition, in),
                new Progress.Loss(Parts.readList(DataInput::readInt, in), in.readLong()));
    }

    private static void writePartition(Progress.Partition partition, DataOutput out) throws IOException {
        out.writeInt(partition.rank());
        out.writeLong(partition.lateness());
        out.writeLong(partition.newest());
        out.writeLong(partition.recent());
        out.writeLong(partition.reached());
        out.writeLong(partition.endAt());
    }

    private static Progress.Partition readPartition(DataInput in) throws IOException {
        return new Progress.Partition(
                in.readInt(), in.readLong(), in.readLong(), in.readLong(), in.readLong(), in.readLong());
    }
}
