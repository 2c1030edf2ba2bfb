package io.polyband.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Objects;
import java.util.zip.CRC32;

/**
 * Eight hex digits that tell a query's definitions apart. Each result of a job carries one, so that an audit judges it
 * by the formula that it answers. They are stored on topics, so the method must never change.
 */
public final class Digest {
    private Digest() {}

    public static String of(Query query) {
        CRC32 sum = new CRC32();
        add(sum, query.formula());
        add(sum, query.bound().percent());
        add(sum, query.bound().floor());
        for (Alert alert : query.alerts()) {
            add(sum, alert.name());
            add(sum, alert.above() ? 1 : 0);
            add(sum, alert.threshold());
            if (alert.formula() != null || alert.judgesStale()) {
                add(sum, Objects.requireNonNullElse(alert.formula(), "") + (alert.judgesStale() ? " last" : ""));
            }
            if (alert.holdMs() > 0) {
                add(sum, "for " + alert.holdMs());
            }
        }
        From from = query.from();
        if (from != null) {
            add(sum, query.id());
            add(sum, from.source());
            add(sum, from.skips() ? 1 : 0);
            add(sum, (double) from.forgetAfter());
            from.definitions()
                    .forEach(definition ->
                            add(sum, definition.name() + (definition.atSource() ? "" : "=" + definition.expression())));
        }
        return HexFormat.of().toHexDigits((int) sum.getValue());
    }

    private static void add(CRC32 sum, String text) {
        sum.update(text.getBytes(UTF_8));
        sum.update(0);
    }

    private static void add(CRC32 sum, double number) {
        sum.update(ByteBuffer.allocate(Double.BYTES).putDouble(number).array());
    }
}
