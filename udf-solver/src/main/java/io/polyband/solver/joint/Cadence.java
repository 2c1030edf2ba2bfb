package io.polyband.solver.joint;

/** Says when the whole problem is worth solving again. Its time is counted in refreshes. */
final class Cadence {
    /** How many refreshes per item the estimates of movement remember. */
    private static final double MEMORY = 30;

    /** The most refreshes per item between two solves. They come sooner while little has been learned. */
    private static final double SOLVE_EVERY = 2;

    private static final int LEAST_REFRESHES_BETWEEN_SOLVES = 8;

    /**
     * A solve costs the size of all formulas, and waits until refreshes have paid for it. Each pays this many times the
     * size of the formulas that read its item, so a busy item does not keep large formulas of quiet ones being solved.
     */
    private static final int PAYMENT = 8;

    private static final int LEAST_PAYMENT = 256;

    /** Up to this size, a solve is cheap enough to follow every change of the formulas. */
    private static final int SMALL = 2_000;

    private long changed;
    private int items;
    private long size;
    private long refreshes;
    private long refreshesAtSolve;
    private long paid;

    /** Counts items that gain or lose their value. */
    void addItems(int change) {
        items += change;
    }

    /** Counts the nodes of formulas that come or go. */
    void addSize(int change) {
        size += change;
    }

    /** Counts a refresh of an item whose readers' formulas have this size together. */
    void refresh(long readersSize) {
        refreshes++;
        paid += Math.max(LEAST_PAYMENT, PAYMENT * readersSize);
    }

    /** Counts the nodes of a formula that has yet to be solved for, or no longer need be. */
    void change(long nodes) {
        changed += nodes;
    }

    void demand() {
        changed += size + 1;
    }

    /** Whether formulas have changed enough to pay for a solve. A small change to a large problem waits for the next. */
    boolean isUrgent() {
        return changed > 0 && PAYMENT * changed + SMALL >= size;
    }

    /** Whether so many times the refreshes between two solves have come. */
    boolean isDue(double times) {
        double interval = Math.min(SOLVE_EVERY * items, Math.max(items / 2.0, refreshes / 4.0));
        return refreshes - refreshesAtSolve >= times * Math.max(LEAST_REFRESHES_BETWEEN_SOLVES, interval)
                && paid >= times * size;
    }

    /** Begins a solve for so many items. Returns the factor by which what was learned before has faded. */
    double beginSolve(int solvedItems) {
        double fade = Math.exp((double) (refreshesAtSolve - refreshes) / (MEMORY * Math.max(1, solvedItems)));
        refreshesAtSolve = refreshes;
        paid = 0;
        changed = 0;
        return fade;
    }
}
