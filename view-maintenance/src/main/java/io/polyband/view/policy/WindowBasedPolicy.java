package io.polyband.view.policy;

/**
 * WBM, from Dehghanzadeh et al., <i>Online View Maintenance for Continuous Query Evaluation</i> (WWW 2015).
 *
 * <p>An entry has expired once its change interval has passed. Of the expired entries, those go first that a look-up
 * would keep fresh for the most evaluations in which they take part. Among equals the most overdue wins. Spare budget goes to those nearest expiry.
 */
final class WindowBasedPolicy implements LookupPolicy {
    private static final double NO_VALUE_YET = 1e12;

    @Override
    public double priority(Candidate candidate) {
        double evaluationsLeft = Math.ceil(candidate.stay());
        if (candidate.fields() == null) {
            return NO_VALUE_YET + evaluationsLeft;
        }
        double interval = candidate.changeInterval();
        double age = candidate.age();
        if (age < interval) {
            return age - interval;
        }
        // The next expiry keeps the entry's rhythm: it is the first multiple of the interval after now.
        double evaluationsFresh = Math.ceil(interval - age % interval);
        double overdue = age / (age + interval);
        return Math.min(evaluationsLeft, evaluationsFresh) + overdue;
    }
}
