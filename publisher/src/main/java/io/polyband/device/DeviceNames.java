package io.polyband.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import java.net.URLEncoder;
import java.util.Set;
import java.util.regex.Pattern;

/** The names of devices, of their items and of their MQTT topics. */
public final class DeviceNames {
    public static final int MAX_LENGTH = 100;

    /** The fields of a frame that are no channels. */
    public static final Set<String> RESERVED = Set.of("ts", "for", "rev", "gone");

    /** The frame that says that its device has gone. */
    public static final String LAST_WILL = "{\"gone\":true}";

    /** Without a dot, so that no device's items start with the name of another. */
    private static final Pattern DEVICE = Pattern.compile("[A-Za-z0-9_:-]{1," + MAX_LENGTH + "}");

    private DeviceNames() {}

    public static String requireDevice(String name) {
        if (!DEVICE.matcher(name).matches()) {
            throw new BadInputException("a device's name has 1 to " + MAX_LENGTH
                    + " ASCII letters, digits, '_', ':' and '-', and '" + Excerpt.of(name) + "' does not");
        }
        return name;
    }

    public static String requireChannel(String name) {
        if (name.isEmpty() || name.length() > MAX_LENGTH || RESERVED.contains(name)) {
            throw new BadInputException("a channel's name has 1 to " + MAX_LENGTH
                    + " characters and is none of ts, for, rev and gone, unlike '" + Excerpt.of(name) + "'");
        }
        return name;
    }

    public static String item(String device, String channel) {
        return device + "." + channel;
    }

    /** The device that may speak for an item; empty text if none may. */
    public static String deviceOf(String item) {
        return item.substring(0, Math.max(0, item.indexOf('.')));
    }

    public static String channelOf(String item) {
        return item.substring(item.indexOf('.') + 1);
    }

    /** The topic on which a device speaks. */
    public static String up(String job, String device) {
        return "polyband/" + job + "/up/" + device;
    }

    /** The topic on which it is given its formulas, and asked to speak again. Its bands are one level below. */
    public static String down(String job, String device) {
        return "polyband/" + job + "/down/" + device;
    }

    public static String down(String job, String device, String channel) {
        return down(job, device) + "/" + URLEncoder.encode(channel, UTF_8).replace("+", "%20");
    }
}
