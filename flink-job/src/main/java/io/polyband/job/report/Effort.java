package io.polyband.job.report;

/** What a coordinator, a solver or the merge has done since it last said so. The bytes are of its results or bands. */
public record Effort(long bandUpdates, long recomputations, long results, long bytes) {
    static final Effort NONE = new Effort(0, 0, 0, 0);

    public static Effort ofBands(long count, long bytes) {
        return new Effort(count, 0, 0, bytes);
    }

    public static Effort ofRecomputations(long count) {
        return new Effort(0, count, 0, 0);
    }

    public static Effort ofResults(long count, long bytes) {
        return new Effort(0, 0, count, bytes);
    }

    Effort plus(Effort more) {
        return new Effort(
                bandUpdates + more.bandUpdates,
                recomputations + more.recomputations,
                results + more.results,
                bytes + more.bytes);
    }
}
