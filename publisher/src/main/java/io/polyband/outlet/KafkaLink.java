package io.polyband.outlet;

import io.polyband.definition.Recipes;
import io.polyband.device.Advice;
import io.polyband.feed.BandRecord;
import io.polyband.feed.RecipeRecord;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import io.polyband.topic.BandFeed;
import io.polyband.topic.BrokerException;
import io.polyband.topic.Follower;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.Tail;
import io.polyband.topic.TickWriter;
import io.polyband.topic.Topic;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the ticks topic, and follows the bands and the definitions. */
public final class KafkaLink implements Link {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaLink.class);

    /** A device goes on through an outage: the producer keeps what it knows of the broker, and never waits long. */
    private static final Map<String, String> LIVE = Map.of(
            CommonClientConfigs.METADATA_RECOVERY_STRATEGY_CONFIG, "none", ProducerConfig.MAX_BLOCK_MS_CONFIG, "2000");

    private final KafkaSettings kafka;
    private final String job;
    private final Set<String> items;
    private final boolean recorded;
    private final @Nullable Recipes fixedRecipes;
    private final TickWriter writer;
    private @Nullable Tail definitions;
    private @Nullable BandFeed bands;
    private Set<String> followed = Set.of();
    private boolean closed;
    private volatile Consumer<Advice> out = advice -> {};
    private volatile @Nullable BrokerException loss;
    private volatile boolean resending;

    /**
     * A link that is not started yet.
     *
     * @param items those whose bands it reads; empty for all
     * @param fixedRecipes what to compute; null to learn it from the job
     */
    public KafkaLink(
            KafkaSettings kafka, String job, Set<String> items, boolean recorded, @Nullable Recipes fixedRecipes) {
        this.kafka = kafka;
        this.job = job;
        this.items = items;
        this.recorded = recorded;
        this.fixedRecipes = fixedRecipes;
        writer = new TickWriter(kafka, job, recorded ? Map.of() : LIVE);
    }

    @Override
    public synchronized void start(Consumer<Advice> listener) {
        out = listener;
        if (fixedRecipes != null) {
            out.accept(Advice.formulas(new Advice.Formulas(fixedRecipes, ""), 0));
        } else {
            Follower follower = Follower.frugal(kafka, Topic.SOURCE_FORMULAS.of(job), (partition, count) -> true, true);
            definitions = Tail.start(follower, "Cannot read the job's formulas, so none is computed.", this::learn);
        }
        follow(Objects.requireNonNullElse(fixedRecipes, Recipes.NONE));
    }

    @Override
    public void send(Tick statement, String revision) {
        // A resend that has failed will start over, so the other items need not wait for the broker one by one.
        if (!(resending && writer.hasFailed())) {
            writer.send(statement);
        }
    }

    @Override
    public void renew(Tick statement, String revision) {
        writer.renew(statement);
    }

    @Override
    public void keepUp() {
        writer.takeFailure().ifPresent(lost -> {
            LOG.warn("Records were lost, so every item is sent again. {}", lost.getMessage());
            loss = lost;
            resending = true;
            try {
                out.accept(Advice.resend(Long.MIN_VALUE));
            } finally {
                resending = false;
            }
        });
    }

    @Override
    public Optional<RuntimeException> loss() {
        return Optional.ofNullable(loss);
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        if (definitions != null) {
            definitions.close();
        }
        if (bands != null) {
            bands.close();
        }
        writer.close();
    }

    /** Follows the bands of its items, and of those that it computes from them. */
    private synchronized void follow(Recipes recipes) {
        Set<String> wanted = new HashSet<>(items);
        items.forEach(item -> wanted.addAll(recipes.broughtAboutBy(item)));
        if (!closed && (bands == null || !wanted.equals(followed))) {
            if (bands != null) {
                bands.close();
            }
            followed = wanted;
            // The old bands are mostly those of other sources, but a recording cannot wait to be sent its own again.
            bands = BandFeed.start(kafka, job, wanted, recorded || items.isEmpty(), this::pass);
        }
    }

    private void pass(List<BandRecord> arrived) {
        arrived.forEach(band -> out.accept(Advice.band(band.item(), band.band(), band.sentAt())));
    }

    private void learn(List<ConsumerRecord<byte[], byte[]>> records) {
        if (records.isEmpty()) {
            return;
        }
        try {
            RecipeRecord newest =
                    RecipeRecord.read(records.get(records.size() - 1).value());
            out.accept(Advice.formulas(new Advice.Formulas(newest.recipes(), ""), newest.since()));
            follow(newest.recipes());
        } catch (BadInputException e) {
            LOG.warn("Cannot use the job's definitions, so none is computed: {}", e.getMessage());
            out.accept(Advice.formulas(Advice.Formulas.NONE, 0));
        }
    }
}
