package io.polyband.audit;

import io.polyband.coordinator.Result;
import io.polyband.query.Digest;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Every definition that each query is known to have had, and which of them a result may answer. Not thread-safe. */
public final class Versions {
    /**
     * One definition.
     *
     * @param number rises with each version of a query on the topic
     * @param writtenAt the wall-clock time of its record
     * @param afterGap whether records before it are gone from the topic, so that it may have replaced one of them
     */
    record Version(Query query, int number, long writtenAt, boolean afterGap) {}

    private record Identity(String id, String digest) {}

    private final Map<String, Version> inFile = new HashMap<>();
    private final Map<String, List<Version>> onTopic = new HashMap<>();
    private final Map<Identity, Version> byDigest = new HashMap<>();
    private final Set<String> live = new HashSet<>();
    private final Set<String> items = new HashSet<>();
    private final List<Query> families = new ArrayList<>();

    public Versions(List<Query> fileQueries) {
        for (Query query : fileQueries) {
            inFile.put(query.id(), learn(new Version(query, 0, Long.MIN_VALUE, false)));
        }
    }

    /** Takes the next record of the queries topic; {@code afterGap} if any record before it is gone. */
    public void put(Query query, long writtenAt, boolean afterGap) {
        List<Version> versions = onTopic.computeIfAbsent(query.id(), id -> new ArrayList<>(1));
        if (versions.isEmpty() || !versions.get(versions.size() - 1).query().equals(query)) {
            versions.add(learn(new Version(query, versions.size(), writtenAt, afterGap)));
        }
        live.add(query.id());
    }

    /** Takes a tombstone. The query's versions stay known. */
    public void remove(String id) {
        live.remove(id);
    }

    /** Whether a job that started now would have this query. */
    public boolean isInForce(String id) {
        return inFile.containsKey(id) || live.contains(id);
    }

    /** Whether a job that started now would have the query or the family that a result answers. */
    public boolean isInForce(Result result) {
        return result.instance() == null
                ? isInForce(result.query())
                : families.stream()
                        .anyMatch(family ->
                                isInForce(family.id()) && Digest.of(family).equals(result.digest()));
    }

    /** Every version of every family. */
    public List<Query> families() {
        return Collections.unmodifiableList(families);
    }

    /** The ids of the topic's queries that have not been removed. */
    public Set<String> liveIds() {
        return Collections.unmodifiableSet(live);
    }

    /** The items that any definition reads that is no family. */
    public Set<String> items() {
        return Collections.unmodifiableSet(items);
    }

    /**
     * The versions that a result may answer, likeliest first; none if its own is gone. A digest settles it. Without
     * one, the revision must match; then come the versions written before the result, newest first, since a job takes
     * a moment to make a change; then the others, since two hosts' clocks may differ.
     *
     * @param least the number of the version that the query's previous result answered, as a job never goes back
     */
    List<Version> candidates(Result result, long writtenAt, int least) {
        if (result.digest() != null) {
            Version named = byDigest.get(new Identity(result.query(), result.digest()));
            return named == null ? List.of() : List.of(named);
        }
        Version own = inFile.get(result.query());
        if (own != null && hasRevisionOf(result, own)) {
            return List.of(own);
        }
        List<Version> versions = onTopic.getOrDefault(result.query(), List.of());
        List<Version> matching = versions.stream()
                .filter(version -> hasRevisionOf(result, version))
                .toList();
        if (matching.isEmpty()) {
            return matching;
        }
        Version oldest = versions.get(0);
        if (result.revision() == null && oldest.afterGap() && writtenAt < oldest.writtenAt()) {
            return List.of();
        }
        List<Version> ordered = new ArrayList<>();
        int newest = matching.get(matching.size() - 1).number();
        for (Version version : matching) {
            if (version.number() >= Math.min(least, newest)) {
                ordered.add(version.writtenAt() <= writtenAt ? 0 : ordered.size(), version);
            }
        }
        return ordered;
    }

    private Version learn(Version version) {
        Query query = version.query();
        if (query.isFamily()) {
            families.add(query);
        } else {
            byDigest.putIfAbsent(new Identity(query.id(), Digest.of(query)), version);
            items.addAll(query.compile().items());
        }
        return version;
    }

    private static boolean hasRevisionOf(Result result, Version version) {
        return Objects.equals(result.revision(), version.query().revision());
    }
}
