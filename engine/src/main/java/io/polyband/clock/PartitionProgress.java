package io.polyband.clock;

import static io.polyband.clock.TickClock.NONE;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a reader knows of one partition: where it stands, and the facts from which a {@link TickClock} decides. Ticks
 * become progress only once a {@link Survey} has covered them. Not thread-safe.
 */
public final class PartitionProgress {
    /**
     * The slow start: so many ticks become progress at once, and twice as many after each further {@link #DOUBLING_MS}.
     * Until the first bands arrive every tick passes the filter, and a backlog at full speed would queue up more work in
     * those seconds than the coordinators clear in a minute.
     */
    private static final double FIRST_TICKS = 500;

    private static final double DOUBLING_MS = 400;

    /** A longer gap between two reads is a stall, in which no band was chosen either. */
    private static final long LONGEST_STEP_MS = 100;

    /** On a backlog, only so many ends are kept until reading gets there. */
    private static final int MOST_ENDS = 1_024;

    /** Up to {@code offset} the newest tick was at {@code newest}; {@code before} ticks precede this stretch. */
    private record Stretch(long offset, long newest, long before) {}

    /** At the wall time {@code at} the partition ended at {@code offset}. */
    private record End(long offset, long at, boolean provesSilence) {}

    /** So many ticks had been read when the partition had come to {@code ts}. */
    private record Lead(long ts, long ticks) {}

    private final int rank;
    private final long lateness;
    private final boolean isTable;
    private final WriteTimes writeTimes;
    private final NavigableSet<Long> ahead = new TreeSet<>();
    private final Deque<Stretch> unreported = new ArrayDeque<>();
    private final Deque<End> ends = new ArrayDeque<>();
    private final Deque<Lead> leads = new ArrayDeque<>();

    private @Nullable String topicId;
    private long offset;
    private boolean readable;
    private long block = Long.MAX_VALUE;
    private long ticks;
    private long markedTicks;
    private long passedTicks;
    private double allowance;
    private long updatedAt;

    private long newest = NONE;
    private long markedNewest = NONE;
    private long reportedNewest = NONE;
    private long recent = NONE;
    private long surveyedEnd = -1;
    private long surveyedAt = NONE;
    private long readToEndAt = NONE;
    private long silentAt = NONE;

    private long clock = NONE;
    private boolean lost;
    private boolean inGap;
    private long lostUntil = NONE;

    PartitionProgress(int rank, long lateness, ReaderProgress.Settings settings, Bookmark start) {
        this.rank = rank;
        this.lateness = lateness;
        writeTimes = new WriteTimes(settings.maxAhead());
        isTable = Ranks.topic(rank) >= settings.tickTopics();
        allowance = settings.startsSlowly() && !isTable ? FIRST_TICKS : Double.POSITIVE_INFINITY;
        topicId = start.topicId();
        offset = start.offset();
    }

    /** Takes a record with ticks, after those: its Kafka timestamp, their number, and the first one's time. */
    public void record(long stamp, int count, long ts, long now) {
        writeTimes.add(stamp, count, ts, now, block);
    }

    /** Takes a tick that was read at the wall time {@code now}. */
    public void tick(long ts, long now) {
        ticks++;
        // A late tick does not show where a gap ends.
        if (inGap && ts > clock) {
            inGap = false;
            lostUntil = ts - 1;
        }
        if (ts > now) {
            ahead.add(ts);
        } else {
            count(ts);
        }
    }

    /** Notes the offset of the next record. It also moves without ticks, as past the markers of transactions. */
    public void readTo(long next) {
        offset = next;
    }

    /** Notes that the next record no longer exists, and that reading carries on at {@code next}. */
    public void lose(long next) {
        offset = next;
        lost = true;
        inGap = true;
        ends.clear();
        surveyedEnd = -1;
        // What was read has offsets that may no longer be reached.
        List<Stretch> read = List.copyOf(unreported);
        unreported.clear();
        read.forEach(stretch -> unreported.add(new Stretch(0, stretch.newest(), stretch.before())));
    }

    /** Hears where the job's clock has been seen. */
    public void follow(long time) {
        clock = time;
    }

    public int rank() {
        return rank;
    }

    /** How many records lay unread at the last survey. */
    public long unread() {
        return offset < 0 ? 0 : Math.max(0, surveyedEnd - offset);
    }

    public Bookmark bookmark() {
        return new Bookmark(topicId, offset);
    }

    /** Whether the partition is known to exist, in the topic that its offset belongs to. */
    public boolean isReadable() {
        return readable;
    }

    /** Takes a survey, and returns whether it shows that the topic was made anew. */
    boolean survey(Survey survey, boolean provesSilence) {
        Survey.Shape topic = survey.topics().get(Ranks.topic(rank));
        boolean exists = Ranks.partition(rank) < topic.size();
        boolean remade = topicId == null ? !exists && offset > 0 : !topicId.equals(topic.id());
        if (remade) {
            lose(Bookmark.BEGINNING);
            // All that the new topic holds was written after what was lost.
            inGap = false;
        }
        topicId = topic.id();
        readable = exists || (readable && !remade);
        // A partition that its topic no longer has is read to its end.
        Long end = readable ? survey.ends().get(rank) : Long.valueOf(Long.MIN_VALUE);
        if (end != null) {
            surveyedEnd = readable ? end : 0;
            surveyedAt = survey.askedAt();
            if (!ends.isEmpty() && (ends.getLast().offset() == end || ends.size() == MOST_ENDS)) {
                ends.removeLast();
            }
            ends.add(new End(end, surveyedAt, provesSilence));
        }
        return remade;
    }

    /** Works out what follows from all that has been taken, and from the wall clock. */
    void update(long now, long share) {
        block = share / 2;
        while (!ahead.isEmpty() && ahead.first() <= now) {
            count(Objects.requireNonNull(ahead.pollFirst()));
        }
        boolean moved = ticks > markedTicks || newest > markedNewest;
        if (moved) {
            unreported.add(new Stretch(offset, newest, markedTicks));

            markedTicks = ticks;
            markedNewest = newest;
        }
        if (reportedNewest != NONE && reportedNewest <= readUntil()) {
            allowance *= Math.pow(2, Math.max(0, Math.min(now - updatedAt, LONGEST_STEP_MS)) / DOUBLING_MS);
        }
        updatedAt = now;
        while (!unreported.isEmpty() && unreported.peek().offset() <= surveyedEnd && isAllowed(unreported.peek())) {
            reportedNewest = unreported.remove().newest();
        }
        while (!ends.isEmpty() && ends.peek().offset() <= offset) {
            End end = ends.remove();
            inGap = false;
            readToEndAt = end.at();
            if (end.provesSilence() && (unreported.isEmpty() || isAllowed(unreported.peek()))) {
                silentAt = end.at();
            }
        }
        if (moved) {
            leads.add(new Lead(Math.min(newest, Math.max(readToEndAt, writeTimes.readUntil())), ticks));
        }
    }

    /** How many of its ticks wait for some other partition, if no more than those up to {@code passed} are due. */
    long ticksAfter(long passed) {
        while (!leads.isEmpty() && leads.peek().ts() <= passed) {
            passedTicks = leads.remove().ticks();
        }
        return markedTicks - passedTicks;
    }

    boolean isTable() {
        return isTable;
    }

    /** A table holds the clock until it has once been read to its end, as its rows need not come in time order. */
    boolean isLoading() {
        return isTable && readToEndAt == NONE;
    }

    long latest() {
        return ahead.isEmpty() ? newest : ahead.last();
    }

    long lostUntil() {
        return lostUntil;
    }

    /** Whether a loss was found since the last call. */
    boolean takeLoss() {
        boolean found = lost;
        lost = false;
        return found;
    }

    Progress.Partition report() {
        Progress.Partition report = new Progress.Partition(
                rank, lateness, newest, recent, isLoading() ? NONE : Math.min(reportedNewest, readUntil()), silentAt);
        recent = NONE;
        return report;
    }

    /** The wall time up to which all that was written has been read. */
    private long readUntil() {
        return Math.max(readToEndAt, Math.min(writeTimes.readUntil(), surveyedAt));
    }

    private boolean isAllowed(Stretch stretch) {
        return reportedNewest == NONE || stretch.before() < allowance;
    }

    private void count(long ts) {
        newest = Math.max(newest, ts);
        recent = Math.max(recent, ts);
    }
}
