package io.polyband.family;

import io.polyband.query.Query;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Opens or closes one version of a family. A replacement is a new version.
 *
 * @param number tells the versions of one run apart
 * @param query null to close it, which ends all its rows
 * @param refused why the latest replacement for it was refused, if it was
 */
public record FamilyChange(
        int number, @Nullable Query query, @Nullable String refused) {

    public static FamilyChange close(int number) {
        return new FamilyChange(number, null, null);
    }

    /** Opens the families among some queries, numbered by their place. */
    public static List<FamilyChange> openAll(List<Query> queries) {
        return IntStream.range(0, queries.size())
                .filter(place -> queries.get(place).isFamily())
                .mapToObj(place -> new FamilyChange(place, queries.get(place), null))
                .toList();
    }
}
