package io.polyband.cli.gateway;

import io.polyband.config.Config;
import io.polyband.config.GatewaySettings;
import io.polyband.device.DeviceNames;
import io.polyband.feed.RecipeRecord;
import io.polyband.input.BadInputException;
import io.polyband.provision.Topics;
import io.polyband.topic.BandFeed;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.Tail;
import io.polyband.topic.Topic;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running gateway. */
public final class Gateway implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);
    private static final int WORKERS = 4;

    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final Roster roster;
    private final Adviser adviser;
    private final Intake intake;
    private final ScheduledExecutorService workers = Executors.newScheduledThreadPool(WORKERS);
    private @Nullable HttpDoor http;
    private volatile @Nullable MqttDoor mqtt;
    private volatile boolean serving;

    private Gateway(Config config, GatewaySettings settings) {
        Writer writer = new Writer(config.kafka(), config.name());
        closers.push(writer::close);
        closers.push(workers::shutdownNow);
        roster = new Roster(settings.limits(), writer, this::reconsider);
        adviser = new Adviser(roster);
        intake = new Intake(settings.limits(), config.ticks().maxAhead(), writer, roster, adviser);
    }

    /** Returns once HTTP is served. The MQTT broker and the job may come later, and Kafka must be there. */
    public static Gateway start(Config config, GatewaySettings settings) {
        Topics.ensure(
                config.kafka(),
                config.name(),
                Topic.TICKS,
                Topic.BANDS,
                Topic.DEAD_LETTERS,
                Topic.SOURCE_FORMULAS,
                Topic.GATEWAY_CHANNELS);
        Gateway gateway = new Gateway(config, settings);
        try {
            gateway.follow(config.kafka(), config.name());
            gateway.open(config, settings);
            return gateway;
        } catch (RuntimeException e) {
            gateway.close();
            throw e;
        }
    }

    /** Where it serves HTTP, if it does. */
    public Optional<String> address() {
        return Optional.ofNullable(http).map(HttpDoor::address);
    }

    /** How many shares of the MQTT traffic it is reading now. */
    public int connectedShares() {
        return (int) shares().stream().filter(MqttShare::isConnected).count();
    }

    /** How many messages it has taken. */
    public long taken() {
        return intake.taken();
    }

    public long refused() {
        return intake.refused();
    }

    @Override
    public void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It ends with the executor.
    private void follow(KafkaSettings kafka, String job) {
        closers.push(Tail.catchUp(
                kafka, Topic.GATEWAY_CHANNELS.of(job), "Cannot hear of other gateways' devices.", roster::read)::close);
        closers.push(
                Tail.catchUp(kafka, Topic.SOURCE_FORMULAS.of(job), "Cannot read the job's formulas.", this::learn)
                        ::close);
        closers.push(BandFeed.startShare(
                kafka,
                job,
                0,
                1,
                bands -> bands.forEach(band -> {
                    adviser.accept(band);
                    reconsider(DeviceNames.deviceOf(band.item()));
                }))::close);
        workers.scheduleWithFixedDelay(this::forgetSilent, 0, 1, TimeUnit.HOURS);
        serving = true;
        intake.doubt(adviser.outdatedItems()).join();
    }

    private void open(Config config, GatewaySettings settings) {
        String job = config.name();
        if (settings.http() != null) {
            HttpConversation.Service service = new HttpConversation.Service(
                    job, new Tokens(job, settings.http()), settings.limits().messageBytes(), intake, adviser, workers);
            http = new HttpDoor(settings.http(), () -> new HttpConversation(service));
            closers.push(http::close);
        }
        if (settings.mqtt() != null) {
            MqttShare.Service service = new MqttShare.Service(job, settings.mqtt(), intake, roster, adviser);
            MqttDoor door = new MqttDoor(config.kafka(), job, settings.mqtt(), share -> new MqttShare(service, share));
            mqtt = door;
            closers.push(door::close);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The devices' next frames are checked too.
    private void learn(ConsumerRecord<byte[], byte[]> record) {
        try {
            adviser.accept(RecipeRecord.read(record.value()));
            if (serving) {
                // The devices speak again when they learn the new formulas.
                intake.doubt(adviser.outdatedItems());
            }
            roster.advised().forEach(this::reconsider);
        } catch (BadInputException e) {
            LOG.warn("Cannot use the job's formulas: {}", e.getMessage());
        }
    }

    private void reconsider(String device) {
        shares().forEach(share -> share.reconsider(device));
    }

    private List<MqttShare> shares() {
        MqttDoor door = mqtt;
        return door == null ? List.of() : door.held();
    }

    private void forgetSilent() {
        roster.forgetSilent(System.currentTimeMillis());
        adviser.forgetUnknown();
        intake.forgetUnknown();
    }
}
