package io.polyband.job.solver;

import io.polyband.band.Bargainer;
import io.polyband.band.Policy;
import io.polyband.band.Proposal;
import io.polyband.band.Proposer;
import io.polyband.band.Quote;
import io.polyband.query.QueryChange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One policy's life: it answers the newest request until it fails or is abandoned. */
final class SolverThread extends Thread {
    private static final Logger LOG = LoggerFactory.getLogger(SolverThread.class);
    private static final long NOT_BUSY = Long.MAX_VALUE;
    private static final long LONGEST_WAIT_MS = 1_000;

    /** On a backlog there is always news. Resting this many times as long as an answer took leaves the CPU to the ticks. */
    private static final int REST = 8;

    private static final long SHORTEST_REST_MS = 2;
    private static final long LONGEST_REST_MS = 2_000;

    /**
     * What came of a request.
     *
     * @param changes those that the proposals allow for
     * @param quotes those to which the policy awaits an answer
     * @param opening whether they are the first of a solve
     */
    record Reply(
            SolverThread from,
            Collection<QueryChange> changes,
            List<Proposal> proposals,
            Map<String, Quote> quotes,
            boolean opening,
            long recomputations,
            double millis) {}

    final Inbox inbox;

    private final Policy policy;
    private final Proposer proposer;
    private final Consumer<Reply> out;
    private final LongSupplier wall;

    private boolean bargaining;
    private long quotedAt;
    private volatile boolean abandoned;
    private volatile long busySince = NOT_BUSY;

    SolverThread(int shard, Inbox inbox, Policy policy, Consumer<Reply> out, LongSupplier wall) {
        super("polyband-solver-" + shard);
        setDaemon(true);
        this.inbox = inbox;
        this.policy = policy;
        this.out = out;
        this.wall = wall;
        proposer = new Proposer(shard, policy);
    }

    @Override
    public void run() {
        try {
            while (!abandoned) {
                Inbox.Request request = inbox.take();
                Reply reply = answer(request);
                out.accept(reply);
                // Bands for new queries are rough, and are soon worth choosing again.
                long rest = request.changes().isEmpty() ? (long) (REST * reply.millis()) : 0;
                inbox.rest(Math.max(SHORTEST_REST_MS, Math.min(LONGEST_REST_MS, rest)));
            }
        } catch (InterruptedException e) {
            LOG.debug("The solver was stopped");
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            if (!abandoned) {
                LOG.error("The solver failed", e);
            }
        }
    }

    /** Whether the policy has failed, or has been at one request for longer than {@code limit} milliseconds. */
    boolean isBroken(long limit) {
        return !isAlive() || wall.getAsLong() - limit > busySince;
    }

    /** Stops the thread if it can be stopped. */
    void abandon() {
        abandoned = true;
        interrupt();
    }

    private Reply answer(Inbox.Request request) {
        long start = System.nanoTime();
        long recomputations = policy.recomputations();
        List<Proposal> proposals = new ArrayList<>();
        busySince = wall.getAsLong();
        request.changes().forEach(proposer::apply);
        request.statements().forEach(proposer::observe);
        Bargainer bargainer = policy.bargainer();
        request.shared().forEach(bargainer::share);
        boolean answered = !request.quotes().isEmpty();
        if (answered) {
            bargainer.hear(request.quotes());
        }
        if (request.invited()) {
            bargainer.invite();
        }
        proposer.plan(request.now(), proposals::add);
        boolean opening = !bargaining || !answered;
        // An answer may have been lost, so a long wait ends in quoting again.
        boolean waits = bargaining && !answered && Math.abs(wall.getAsLong() - quotedAt) < LONGEST_WAIT_MS;
        Map<String, Quote> quotes = waits ? Map.of() : bargainer.quotes();
        if (!waits) {
            bargaining = !quotes.isEmpty();
            quotedAt = wall.getAsLong();
        }
        busySince = NOT_BUSY;
        return new Reply(
                this,
                request.changes(),
                proposals,
                quotes,
                opening,
                policy.recomputations() - recomputations,
                (System.nanoTime() - start) / 1e6);
    }
}
