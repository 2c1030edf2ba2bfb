package io.polyband.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.config.GatewaySettings;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Each device's token is a keyed hash of its name, so any gateway can check it, and a new device needs no restart. */
final class Tokens {
    private static final String HASH = "HmacSHA256";
    private static final int BYTES = 24;

    private final String job;
    private final GatewaySettings.Http http;

    Tokens(String job, GatewaySettings.Http http) {
        this.job = job;
        this.http = http;
    }

    boolean areDemanded() {
        return !http.secrets().isEmpty();
    }

    String issue(String device) {
        return token(http.secrets().get(0), device);
    }

    boolean admits(String device, String token) {
        return !http.revoked().contains(device)
                && http.secrets().stream()
                        .anyMatch(secret ->
                                MessageDigest.isEqual(token(secret, device).getBytes(UTF_8), token.getBytes(UTF_8)));
    }

    private String token(String secret, String device) {
        try {
            Mac mac = Mac.getInstance(HASH);
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), HASH));
            return HexFormat.of().formatHex(mac.doFinal((job + "/" + device).getBytes(UTF_8)), 0, BYTES);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
