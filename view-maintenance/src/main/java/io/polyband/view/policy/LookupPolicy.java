package io.polyband.view.policy;

import java.util.SplittableRandom;

/** Decides which of a window's candidates are looked up first. */
public interface LookupPolicy {
    /** The priority of a key that is not worth a look-up even with budget to spare. */
    double NEVER = Double.NEGATIVE_INFINITY;

    /** The higher, the sooner. */
    double priority(Candidate candidate);

    /** The policy with this name in a configuration: impact, wbm, lru or random. */
    static LookupPolicy named(String name) {
        return switch (name) {
            case "impact" -> new ImpactPolicy();
            case "wbm" -> new WindowBasedPolicy(Candidate::expiry);
            case "lru" -> candidate -> candidate.fields() == null ? Double.MAX_VALUE : candidate.age();
            case "random" -> LookupPolicy::atRandom;
            default -> throw new IllegalArgumentException("unknown policy '" + name + "'");
        };
    }

    /** Seeded by key and window, so that a replay chooses alike. Keys without a value go first, as elsewhere. */
    private static double atRandom(Candidate candidate) {
        long seed = new SplittableRandom(candidate.windowEnd()).nextLong()
                + candidate.key().hashCode();
        return new SplittableRandom(seed).nextDouble() + (candidate.fields() == null ? 1 : 0);
    }
}
