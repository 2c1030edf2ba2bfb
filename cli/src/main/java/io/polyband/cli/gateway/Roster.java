package io.polyband.cli.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.config.GatewaySettings;
import io.polyband.device.DeviceNames;
import io.polyband.feed.Json;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * The channels of each device. All gateways share it through a topic, so that any of them can act on a last will, also
 * after a restart. Thread-safe.
 */
final class Roster {
    /** A channel that is in use is written again this often, which keeps it in the topic. */
    private static final long NOTE_AGAIN_MS = Duration.ofDays(1).toMillis();

    /**
     * What is known of a channel.
     *
     * @param advised whether it has come as a statement over MQTT, so that its device listens there for advice
     * @param revision of the formulas that its device had when it last spoke of it
     */
    private record Channel(boolean advised, String revision, long notedAt) {
        Channel then(Channel next) {
            return new Channel(advised || next.advised, next.revision, next.notedAt);
        }
    }

    private final GatewaySettings.Limits limits;
    private final Writer writer;
    private final Consumer<String> changed;
    private final Map<String, Map<String, Channel>> devices = new HashMap<>();

    /** {@code changed} hears of each device that has a new channel. */
    Roster(GatewaySettings.Limits limits, Writer writer, Consumer<String> changed) {
        this.limits = limits;
        this.writer = writer;
        this.changed = changed;
    }

    /** Takes a record of the topic. */
    void read(ConsumerRecord<byte[], byte[]> record) {
        JsonNode json = Json.tree(record.value());
        if (json.path("item").isTextual()) {
            put(
                    json.path("item").asText(),
                    new Channel(
                            json.path("advised").asBoolean(), json.path("rev").asText(), record.timestamp()));
        }
    }

    /** Notes the items of one device's ticks, or throws a {@link Refusal} if there is no room for them. */
    CompletableFuture<Void> note(String device, List<Upload.Entry> ticks, boolean overMqtt, long now) {
        List<CompletableFuture<Void>> writes = new ArrayList<>();
        news(device, ticks, overMqtt, now).forEach((item, channel) -> {
            byte[] record = Json.object(json -> {
                json.writeStringField("item", item);
                json.writeBooleanField("advised", channel.advised());
                json.writeStringField("rev", channel.revision());
            });
            put(item, channel);
            writes.add(writer.write(Topic.GATEWAY_CHANNELS, item, record).whenComplete((written, failure) -> {
                if (failure != null) {
                    put(item, new Channel(channel.advised(), channel.revision(), now - NOTE_AGAIN_MS));
                }
            }));
        });
        return Writer.all(writes);
    }

    synchronized boolean knows(String device) {
        return devices.containsKey(device);
    }

    synchronized List<String> itemsOf(String device) {
        return List.copyOf(devices.getOrDefault(device, Map.of()).keySet());
    }

    /** The items that were last stated under other formulas than these. */
    synchronized List<String> itemsNotUnder(String revision) {
        return devices.values().stream()
                .flatMap(channels -> channels.entrySet().stream())
                .filter(item -> !item.getValue().revision().isEmpty()
                        && !item.getValue().revision().equals(revision))
                .map(Map.Entry::getKey)
                .toList();
    }

    synchronized boolean isAdvised(String device) {
        return devices.getOrDefault(device, Map.of()).values().stream().anyMatch(Channel::advised);
    }

    /** The devices that filter, and speak MQTT. */
    synchronized List<String> advised() {
        return devices.keySet().stream().filter(this::isAdvised).toList();
    }

    /** Forgets the channels that the topic no longer has to hold. */
    synchronized void forgetSilent(long now) {
        long oldest = now - Topic.CHANNEL_MEMORY.toMillis();
        devices.values().forEach(channels -> channels.values().removeIf(channel -> channel.notedAt() < oldest));
        devices.values().removeIf(Map::isEmpty);
    }

    private synchronized Map<String, Channel> news(
            String device, List<Upload.Entry> ticks, boolean overMqtt, long now) {
        Map<String, Channel> known = devices.getOrDefault(device, Map.of());
        Map<String, Channel> news = new LinkedHashMap<>();
        for (Upload.Entry entry : ticks) {
            Channel channel = known.get(entry.tick().item());
            boolean advised = overMqtt && entry.tick().filteredAtSource();
            if (channel == null
                    || (advised && !channel.advised())
                    || !entry.revision().equals(channel.revision())
                    || now - channel.notedAt() >= NOTE_AGAIN_MS) {
                news.put(entry.tick().item(), new Channel(advised, entry.revision(), now));
            }
        }
        if (known.isEmpty() && !news.isEmpty() && devices.size() >= limits.devices()) {
            throw new Refusal(
                    Refusal.Kind.TOO_LARGE,
                    "there are " + devices.size() + " devices, which is gateway.limits.devices");
        }
        long added =
                news.keySet().stream().filter(item -> !known.containsKey(item)).count();
        if (added > 0 && known.size() + added > limits.channels()) {
            throw new Refusal(
                    Refusal.Kind.TOO_LARGE,
                    "the device would have " + (known.size() + added) + " channels, and gateway.limits.channels is "
                            + limits.channels());
        }
        return news;
    }

    private void put(String item, Channel channel) {
        String device = DeviceNames.deviceOf(item);
        boolean isNews;
        synchronized (this) {
            Map<String, Channel> channels = devices.computeIfAbsent(device, first -> new LinkedHashMap<>());
            Channel before = channels.get(item);
            isNews = before == null || (channel.advised() && !before.advised());
            channels.merge(item, channel, Channel::then);
        }
        if (isNews) {
            changed.accept(device);
        }
    }
}
