package io.polyband.view.policy;

import io.polyband.view.estimate.Expiry;
import java.util.function.Function;

/**
 * WBM, from Dehghanzadeh et al., <i>Online View Maintenance for Continuous Query Evaluation</i> (WWW 2015).
 *
 * <p>An entry has expired once its change interval has passed. Of the expired entries, those go first that a look-up
 * would keep fresh for the most evaluations in which they take part. Among equals the most overdue wins. Spare budget goes to those nearest expiry.
 */
public final class WindowBasedPolicy implements LookupPolicy {
    private static final double NO_VALUE_YET = 1e12;

    private final Function<Candidate, Expiry> expiries;

    /** The paper takes each key's changes as known. A view has to learn them, and passes {@link Candidate#expiry}. */
    public WindowBasedPolicy(Function<Candidate, Expiry> expiries) {
        this.expiries = expiries;
    }

    @Override
    public double priority(Candidate candidate) {
        double evaluationsLeft = Math.ceil(candidate.stay());
        if (candidate.fields() == null) {
            return NO_VALUE_YET + evaluationsLeft;
        }
        Expiry expiry = expiries.apply(candidate);
        if (expiry.first() > 0) {
            return -expiry.first();
        }
        double overdue = candidate.age() / (2 * candidate.age() + expiry.first());
        return Math.min(evaluationsLeft, Math.ceil(expiry.next())) + overdue;
    }
}
