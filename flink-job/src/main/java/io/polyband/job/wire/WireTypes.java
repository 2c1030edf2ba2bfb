package io.polyband.job.wire;

import io.polyband.delivery.Standing;
import io.polyband.record.BandRecord;
import io.polyband.record.DeadLetter;
import io.polyband.timeline.LaneReport;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** The types of the job's streams. Checkpoints are aligned, so no record of these is ever stored. */
public final class WireTypes {
    public static final TypeInformation<Intake> INTAKE = new CodecType<>(Intake.class, new IntakeCodec());
    public static final TypeInformation<LaneReport> LANE_REPORT =
            new CodecType<>(LaneReport.class, new LaneReportCodec());
    public static final TypeInformation<Release> RELEASE = new CodecType<>(Release.class, new ReleaseCodec());
    public static final TypeInformation<Publication> PUBLICATION =
            new CodecType<>(Publication.class, new PublicationCodec());
    public static final TypeInformation<Report> REPORT = new CodecType<>(Report.class, new ReportCodec());
    public static final TypeInformation<Outgoing> OUTGOING = new CodecType<>(Outgoing.class, new OutgoingCodec());

    private WireTypes() {}

    /** Ticks are packed; what is rare travels as its JSON. */
    public static final class IntakeCodec implements Codec<Intake> {
        private static final long serialVersionUID = 1L;
        private static final int TICKS = 0;
        private static final int BAND = 1;
        private static final int CHANGE = 2;
        private static final int UNREADABLE = 3;
        private static final int START = 4;

        @Override
        public void write(Intake intake, DataOutputView out) throws IOException {
            if (intake instanceof Intake.Ticks ticks) {
                out.writeByte(TICKS);
                TickBatch.write(ticks.batch(), out);
            } else if (intake instanceof Intake.NewBand band) {
                out.writeByte(BAND);
                Parts.writeBytes(band.record().toJson(), out);
            } else if (intake instanceof Intake.Change change) {
                out.writeByte(CHANGE);
                Parts.writeChange(change.change(), out);
            } else if (intake instanceof Intake.Start start) {
                out.writeByte(START);
                out.writeLong(start.run());
                Parts.writeOptional(
                        start.onlyIds(), (ids, to) -> Parts.writeList(List.copyOf(ids), Parts::writeText, to), out);
            } else {
                out.writeByte(UNREADABLE);
                Parts.writeBytes(((Intake.Unreadable) intake).letter().toJson(), out);
            }
        }

        @Override
        public Intake read(DataInputView in) throws IOException {
            return switch (in.readByte()) {
                case TICKS -> new Intake.Ticks(TickBatch.read(in));
                case BAND ->
                    new Intake.NewBand(BandRecord.read(Parts.readBytes(in)).orElseThrow());
                case CHANGE -> new Intake.Change(Parts.readChange(in));
                case START ->
                    new Intake.Start(
                            in.readLong(),
                            Parts.readOptional(from -> new HashSet<>(Parts.readList(Parts::readText, from)), in));
                default ->
                    new Intake.Unreadable(DeadLetter.read(Parts.readBytes(in)).orElseThrow());
            };
        }
    }

    /** From the filter to the timeline. */
    public static final class LaneReportCodec implements Codec<LaneReport> {
        private static final long serialVersionUID = 1L;

        @Override
        public void write(LaneReport report, DataOutputView out) throws IOException {
            out.writeByte(report.lane());
            out.writeLong(report.run());
            out.writeLong(report.clock());
            out.writeBoolean(report.resting());
            Parts.writeList(report.statements(), Parts::writeStatement, out);
            Parts.writeOptional(report.change(), Parts::writeChange, out);
            Parts.writeTotals(report.counts(), out);
        }

        @Override
        public LaneReport read(DataInputView in) throws IOException {
            return new LaneReport(
                    in.readByte(),
                    in.readLong(),
                    in.readLong(),
                    in.readBoolean(),
                    Parts.readList(Parts::readStatement, in),
                    Parts.readOptional(Parts::readChange, in),
                    Parts.readTotals(in));
        }
    }

    /** From the timeline to the coordinators and the solver. */
    public static final class ReleaseCodec implements Codec<Release> {
        private static final long serialVersionUID = 1L;

        @Override
        public void write(Release release, DataOutputView out) throws IOException {
            out.writeBoolean(release instanceof Release.Steps);
            if (release instanceof Release.Steps steps) {
                out.writeLong(steps.run());
                Parts.writeList(steps.steps(), Parts::writeStep, out);
            } else {
                writeStanding(((Release.Pulse) release).standing(), out);
            }
        }

        @Override
        public Release read(DataInputView in) throws IOException {
            return in.readBoolean()
                    ? new Release.Steps(in.readLong(), Parts.readList(Parts::readStep, in))
                    : new Release.Pulse(readStanding(in));
        }
    }

    /** From a coordinator to the writer of its results. */
    public static final class PublicationCodec implements Codec<Publication> {
        private static final long serialVersionUID = 1L;
        private static final OutgoingCodec RECORDS = new OutgoingCodec();

        @Override
        public void write(Publication publication, DataOutputView out) throws IOException {
            out.writeBoolean(publication instanceof Publication.Write);
            if (publication instanceof Publication.Write write) {
                RECORDS.write(write.record(), out);
            } else {
                writeStanding(((Publication.Pulse) publication).standing(), out);
            }
        }

        @Override
        public Publication read(DataInputView in) throws IOException {
            return in.readBoolean() ? new Publication.Write(RECORDS.read(in)) : new Publication.Pulse(readStanding(in));
        }
    }

    /** To the statistics. */
    public static final class ReportCodec implements Codec<Report> {
        private static final long serialVersionUID = 1L;

        @Override
        public void write(Report report, DataOutputView out) throws IOException {
            out.writeBoolean(report instanceof Report.Delivered);
            if (report instanceof Report.Delivered delivered) {
                out.writeInt(delivered.subtask());
                out.writeInt(delivered.subtasks());
                writeStanding(delivered.standing(), out);
            } else if (report instanceof Report.Solved solved) {
                writeStanding(solved.standing(), out);
                out.writeLong(solved.bandUpdates());
                out.writeLong(solved.recomputations());
            }
        }

        @Override
        public Report read(DataInputView in) throws IOException {
            return in.readBoolean()
                    ? new Report.Delivered(in.readInt(), in.readInt(), readStanding(in))
                    : new Report.Solved(readStanding(in), in.readLong(), in.readLong());
        }
    }

    /** To a sink. */
    public static final class OutgoingCodec implements Codec<Outgoing> {
        private static final long serialVersionUID = 1L;

        @Override
        public void write(Outgoing record, DataOutputView out) throws IOException {
            Parts.writeOptional(record.key(), Parts::writeText, out);
            Parts.writeBytes(record.value(), out);
        }

        @Override
        public Outgoing read(DataInputView in) throws IOException {
            return new Outgoing(Parts.readOptional(Parts::readText, in), Parts.readBytes(in));
        }
    }

    private static void writeStanding(Standing standing, DataOutput out) throws IOException {
        out.writeLong(standing.run());
        out.writeLong(standing.pulse());
        out.writeLong(standing.time());
        out.writeBoolean(standing.resting());
        Parts.writeTotals(standing.totals(), out);
    }

    private static Standing readStanding(DataInput in) throws IOException {
        return new Standing(in.readLong(), in.readLong(), in.readLong(), in.readBoolean(), Parts.readTotals(in));
    }
}
