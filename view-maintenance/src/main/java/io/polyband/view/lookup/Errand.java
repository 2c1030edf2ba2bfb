package io.polyband.view.lookup;

import org.jspecify.annotations.Nullable;

/** One key to look up, through all its attempts. Only the requester's thread touches it. */
final class Errand {
    final Question question;
    final Round round;
    final Urgency urgency;

    /** How long it may take. */
    final long span;

    long deadline;
    long notBefore;
    int attempts;
    boolean underWay;
    private boolean reserved;
    private boolean ended;

    /** Errands are sent in this order. */
    enum Urgency {
        /** An event waits for it. */
        LIVE,
        /** An event of a backlog waits for it. Its time does not run while it queues behind keys that get answers. */
        BACKLOG,
        REFRESH
    }

    Errand(Question question, Round round, Urgency urgency, long now, long deadline) {
        this.question = question;
        this.round = round;
        this.urgency = urgency;
        this.deadline = deadline;
        span = deadline - now;
    }

    String key() {
        return question.key();
    }

    /** Takes a place in the budget for the next attempt, if it has none and there is one. */
    boolean reserve() {
        reserved = reserved || round.reserve();
        return reserved;
    }

    void start(long now) {
        round.spendReserved();
        reserved = false;
        underWay = true;
        attempts++;
        prolong(now);
    }

    /** The service was last seen at work for it, or for those before it, at this time. */
    void prolong(long progress) {
        deadline = urgency == Urgency.BACKLOG ? Math.max(deadline, progress + span) : deadline;
    }

    boolean hasEnded() {
        return ended;
    }

    void end(@Nullable String failure) {
        if (!ended) {
            ended = true;
            if (reserved) {
                round.release();
            }
            round.closed(failure);
        }
    }
}
