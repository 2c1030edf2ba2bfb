package io.polyband.job.state;

import static io.polyband.job.state.Parts.readList;
import static io.polyband.job.state.Parts.readOptional;
import static io.polyband.job.state.Parts.readText;
import static io.polyband.job.state.Parts.writeList;
import static io.polyband.job.state.Parts.writeOptional;
import static io.polyband.job.state.Parts.writeText;

import io.polyband.definition.Definition;
import io.polyband.epoch.Catalog;
import io.polyband.query.Alert;
import io.polyband.query.Bound;
import io.polyband.query.From;
import io.polyband.query.Periods;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import io.polyband.summary.Account;
import io.polyband.summary.Claimed;
import io.polyband.table.TableRow;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.stream.DoubleStream;

/** The pieces of state that format 4 brought: whole queries, the catalog, rows and summaries. See {@link Parts}. */
final class FamilyParts {
    /** An alert's flags. Format 4 has only the first. */
    private static final int JUDGES_STALE = 1;

    private static final int HOLD_FOLLOWS = 2;

    private FamilyParts() {}

    static void writeChange(QueryChange change, DataOutput out) throws IOException {
        writeText(change.id(), out);
        writeOptional(change.query(), FamilyParts::writeQuery, out);
        writeOptional(change.refused(), Parts::writeText, out);
    }

    static QueryChange readChange(DataInput in) throws IOException {
        return new QueryChange(
                readText(in), readOptional(FamilyParts::readQuery, in), readOptional(Parts::readText, in));
    }

    static void writeCatalog(Catalog.Saved catalog, DataOutput out) throws IOException {
        writeList(catalog.families(), FamilyParts::writeEntry, out);
        writeList(catalog.closed(), FamilyParts::writeEntry, out);
        writeList(catalog.scheduled(), FamilyParts::writeChange, out);
        writeList(
                catalog.tables(),
                (table, to) -> {
                    writeText(table.id(), to);
                    writeText(table.topic(), to);
                    writeList(table.key(), Parts::writeText, to);
                },
                out);
    }

    static Catalog.Saved readCatalog(DataInput in) throws IOException {
        Parts.Reader<Catalog.Entry> entry = from -> new Catalog.Entry(readChange(from), from.readBoolean());
        return new Catalog.Saved(
                readList(entry, in),
                readList(entry, in),
                readList(FamilyParts::readChange, in),
                readList(
                        from -> new Catalog.Table(readText(from), readText(from), readList(Parts::readText, from)),
                        in));
    }

    static void writeRow(TableRow row, DataOutput out) throws IOException {
        writeText(row.table(), out);
        writeText(row.kind().name(), out);
        writeList(row.key(), Parts::writeText, out);
        Parts.writeMap(row.cells(), Parts::writeText, out);
        out.writeLong(row.ts());
        out.writeInt(row.origin().partition());
        writeOptional(row.origin().recordKey(), Parts::writeText, out);
        out.writeBoolean(row.origin().dated());
        writeOptional(row.fault(), Parts::writeText, out);
    }

    static TableRow readRow(DataInput in) throws IOException {
        return new TableRow(
                readText(in),
                TableRow.Kind.valueOf(readText(in)),
                readList(Parts::readText, in),
                Parts.readMap(Parts::readText, in),
                in.readLong(),
                new TableRow.Origin(in.readInt(), readOptional(Parts::readText, in), in.readBoolean()),
                readOptional(Parts::readText, in));
    }

    static void writeAccount(Account account, DataOutput out) throws IOException {
        writePeriods(account.periods(), out);
        out.writeLong(account.from());
        out.writeLong(account.to());
        Claimed claim = account.standing();
        writeText(claim.query(), out);
        out.writeLong(claim.ts());
        out.writeDouble(claim.value());
        out.writeDouble(claim.error());
        out.writeBoolean(claim.stale());
        writeOptional(claim.periods(), FamilyParts::writePeriods, out);
        writeList(DoubleStream.of(account.sums()).boxed().toList(), (sum, to) -> to.writeDouble(sum), out);
    }

    static Account readAccount(DataInput in) throws IOException {
        return new Account(
                readPeriods(in),
                in.readLong(),
                in.readLong(),
                new Claimed(
                        readText(in),
                        in.readLong(),
                        in.readDouble(),
                        in.readDouble(),
                        in.readBoolean(),
                        readOptional(FamilyParts::readPeriods, in)),
                readList(DataInput::readDouble, in).stream()
                        .mapToDouble(Double::doubleValue)
                        .toArray());
    }

    private static void writeEntry(Catalog.Entry entry, DataOutput out) throws IOException {
        writeChange(entry.definition(), out);
        out.writeBoolean(entry.live());
    }

    private static void writeQuery(Query query, DataOutput out) throws IOException {
        writeText(query.id(), out);
        writeText(query.expression(), out);
        out.writeDouble(query.bound().percent());
        out.writeDouble(query.bound().floor());
        writeOptional(query.revision(), Parts::writeText, out);
        writeList(query.alerts(), FamilyParts::writeAlert, out);
        writeOptional(query.opened(), Parts::writeText, out);
        writeOptional(query.from(), FamilyParts::writeFrom, out);
        writeOptional(query.summaries(), FamilyParts::writePeriods, out);
        out.writeLong(query.effectiveAt());
    }

    private static Query readQuery(DataInput in) throws IOException {
        return new Query(
                readText(in),
                readText(in),
                new Bound(in.readDouble(), in.readDouble()),
                readOptional(Parts::readText, in),
                readList(FamilyParts::readAlert, in),
                readOptional(Parts::readText, in),
                readOptional(FamilyParts::readFrom, in),
                readOptional(FamilyParts::readPeriods, in),
                in.readLong());
    }

    private static void writeAlert(Alert alert, DataOutput out) throws IOException {
        writeText(alert.name(), out);
        out.writeBoolean(alert.above());
        out.writeDouble(alert.threshold());
        writeOptional(alert.formula(), Parts::writeText, out);
        out.writeByte((alert.judgesStale() ? JUDGES_STALE : 0) | HOLD_FOLLOWS);
        out.writeLong(alert.holdMs());
    }

    private static Alert readAlert(DataInput in) throws IOException {
        String name = readText(in);
        boolean above = in.readBoolean();
        double threshold = in.readDouble();
        String formula = readOptional(Parts::readText, in);
        int flags = in.readByte();
        return new Alert(
                name,
                above,
                threshold,
                formula,
                (flags & JUDGES_STALE) != 0,
                (flags & HOLD_FOLLOWS) != 0 ? in.readLong() : 0);
    }

    private static void writeFrom(From from, DataOutput out) throws IOException {
        writeText(from.source(), out);
        writeList(from.key(), Parts::writeText, out);
        out.writeBoolean(from.skips());
        out.writeLong(from.forgetAfter());
        out.writeInt(from.maxInstances());
        out.writeInt(from.maxRows());
        writeList(
                from.definitions(),
                (definition, to) -> {
                    writeText(definition.name(), to);
                    writeText(definition.expression(), to);
                    to.writeBoolean(definition.atSource());
                },
                out);
    }

    private static From readFrom(DataInput in) throws IOException {
        return new From(
                readText(in),
                readList(Parts::readText, in),
                in.readBoolean(),
                in.readLong(),
                in.readInt(),
                in.readInt(),
                readList(from -> new Definition(readText(from), readText(from), from.readBoolean()), in));
    }

    private static void writePeriods(Periods periods, DataOutput out) throws IOException {
        out.writeLong(periods.every());
        writeText(periods.zone(), out);
    }

    private static Periods readPeriods(DataInput in) throws IOException {
        return new Periods(in.readLong(), readText(in));
    }
}
