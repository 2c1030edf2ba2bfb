package io.polyband.publisher;

import io.polyband.feed.BandRecord;
import io.polyband.filter.SourceFilter;
import io.polyband.filter.Tick;
import io.polyband.topic.BandFeed;
import io.polyband.topic.BrokerException;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.TickWriter;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends an item's value only when it leaves its band, and a heartbeat now and then. Until a band arrives it sends every
 * change. After records were lost it sends every item again.
 *
 * <pre>{@code
 * try (Publisher publisher = Publisher.to("broker:9092", "plant").items(List.of("volts")).start()) {
 *     publisher.publish("volts", 229.8);
 * }
 * }</pre>
 *
 * <p>Thread-safe. An item must have one publisher at a time.
 */
public final class Publisher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);

    /** A heartbeat is stamped up to this long before it is sent, which is well within the default lateness. */
    private static final long UPKEEP_MS = 50;

    /** A device goes on through an outage: the producer keeps what it knows of the broker, and never waits long. */
    private static final Map<String, String> LIVE = Map.of(
            CommonClientConfigs.METADATA_RECOVERY_STRATEGY_CONFIG, "none", ProducerConfig.MAX_BLOCK_MS_CONFIG, "2000");

    private final boolean recorded;
    private final TickWriter writer;
    private final SourceFilter filter;
    private final BandFeed bands;
    private final ScheduledExecutorService upkeep = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "polyband-publisher");
        thread.setDaemon(true);
        return thread;
    });
    private long wall;
    private long sent;
    private boolean resending;
    private @Nullable BrokerException lastLoss;

    @SuppressWarnings("FutureReturnValueIgnored") // The task catches what it throws, and ends with the executor.
    private Publisher(Builder options) {
        KafkaSettings kafka =
                new KafkaSettings(options.servers, options.properties, KafkaSettings.Delivery.AT_LEAST_ONCE, 1, null);
        recorded = options.recorded;
        writer = new TickWriter(kafka, options.job, recorded ? Map.of() : LIVE);
        filter = new SourceFilter(options.heartbeat.toMillis(), this::send);
        bands = BandFeed.start(kafka, options.job, options.items, this::apply);
        upkeep.scheduleWithFixedDelay(this::keepUp, UPKEEP_MS, UPKEEP_MS, TimeUnit.MILLISECONDS);
    }

    /** Begins a publisher for the job with this {@code name}. */
    public static Builder to(String bootstrapServers, String job) {
        return new Builder(bootstrapServers, job);
    }

    /** Publishes an item's value as of now. NaN says that it has none. */
    public synchronized void publish(String item, double value) {
        requireRecorded(false);
        filter.offer(item, now(), value);
    }

    /** Publishes a value with a time of its own, in epoch milliseconds. One that is out of time order is refused. */
    public synchronized void publish(String item, long ts, double value) {
        requireRecorded(true);
        filter.offer(item, ts, value);
    }

    /** Says that no value before {@code ts} will follow, which keeps heartbeats going through a gap. */
    public synchronized void advanceTo(long ts) {
        requireRecorded(true);
        filter.advance(ts);
    }

    /** How many records have been sent, heartbeats included. */
    public synchronized long sent() {
        return sent;
    }

    /**
     * Waits for what has been sent, and throws if it did not arrive. With {@link Builder#ownTimes} it also throws if any
     * earlier record was lost. The items turn stale when their time of validity runs out.
     */
    @Override
    public void close() {
        upkeep.shutdown();
        bands.close();
        synchronized (this) {
            writer.close();
            if (recorded && lastLoss != null) {
                throw lastLoss;
            }
        }
    }

    private synchronized void apply(List<BandRecord> arrived) {
        if (!recorded) {
            filter.advance(now());
        }
        arrived.forEach(band -> filter.apply(band.item(), band.band()));
    }

    private synchronized void keepUp() {
        if (upkeep.isShutdown()) {
            return;
        }
        try {
            if (!recorded) {
                filter.advance(now());
            }
            writer.takeFailure().ifPresent(lost -> {
                LOG.warn("Records were lost, so every item is sent again. {}", lost.getMessage());
                lastLoss = lost;
                resending = true;
                filter.resend();
            });
        } catch (RuntimeException e) {
            LOG.warn("Cannot send heartbeats", e);
        } finally {
            resending = false;
        }
    }

    private synchronized void send(Tick tick) {
        // A resend that has failed will start over, so the other items need not wait for the broker one by one.
        if (!(resending && writer.hasFailed())) {
            sent++;
            writer.send(tick);
        }
    }

    /** The wall clock, but never going back. */
    private long now() {
        wall = Math.max(wall, System.currentTimeMillis());
        return wall;
    }

    private void requireRecorded(boolean expected) {
        if (recorded != expected) {
            throw new IllegalStateException(
                    "values carry a time if, and only if, the publisher was built with ownTimes()");
        }
    }

    /** A publisher's options. */
    public static final class Builder {
        private final String servers;
        private final String job;
        private Map<String, String> properties = Map.of();
        private Set<String> items = Set.of();
        private Duration heartbeat = SourceFilter.DEFAULT_HEARTBEAT;
        private boolean recorded;

        private Builder(String servers, String job) {
            this.servers = servers;
            this.job = job;
        }

        /** Options for its Kafka clients, such as those for SASL and TLS. */
        public Builder properties(Map<String, String> options) {
            properties = Map.copyOf(options);
            return this;
        }

        /** Reads only the partitions of the bands topic that hold these items. Other items are sent unfiltered. */
        public Builder items(Collection<String> own) {
            items = Set.copyOf(own);
            return this;
        }

        /** The longest silence of an item, 20 seconds unless set. After three times as long the item is stale. */
        public Builder heartbeat(Duration longestSilence) {
            if (longestSilence.toMillis() < 1) {
                throw new IllegalArgumentException("the heartbeat must be at least a millisecond");
            }
            heartbeat = longestSilence;
            return this;
        }

        /** Takes the time from the values, as in a recording, and not from the wall clock. */
        public Builder ownTimes() {
            recorded = true;
            return this;
        }

        public Publisher start() {
            return new Publisher(this);
        }
    }
}
