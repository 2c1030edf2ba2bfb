package io.polyband.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import io.polyband.input.BadInputException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where the server listens, and whom it answers.
 *
 * @param token what every request must show. Without one, only this machine's own names are answered.
 */
public record Access(InetAddress address, @Nullable String token) {
    public static final Access LOOPBACK = new Access(InetAddress.getLoopbackAddress(), null);

    private static final int SHORTEST_TOKEN = 16;

    /** A foreign site can point its own name at 127.0.0.1, but its requests still carry that name. */
    private static final Pattern LOCAL_HOST = Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?");

    private static final int MISDIRECTED = 421;

    public Access {
        if (token == null && !address.isLoopbackAddress()) {
            throw new BadInputException(
                    "an address other than loopback needs a token: set POLYBAND_TOKEN, or give --token-file");
        }
        if (token != null && token.length() < SHORTEST_TOKEN) {
            throw new BadInputException("the dashboard's token must have at least " + SHORTEST_TOKEN + " characters");
        }
    }

    /** Why a request is not answered, if it is not. */
    Optional<Reply> refusal(Headers request) {
        if (token == null) {
            return LOCAL_HOST.matcher(String.valueOf(request.getFirst("Host"))).matches()
                    ? Optional.empty()
                    : Optional.of(Reply.refusal(MISDIRECTED, "The dashboard answers only to localhost and 127.0.0.1."));
        }
        return MessageDigest.isEqual(
                        shown(String.valueOf(request.getFirst("Authorization"))).getBytes(UTF_8), token.getBytes(UTF_8))
                ? Optional.empty()
                : Optional.of(Reply.refusal(
                        HttpURLConnection.HTTP_UNAUTHORIZED,
                        "Give the token as 'Authorization: Bearer TOKEN', or as the password of any user."));
    }

    /** A browser asks its user for a password, and cannot send a bearer token. */
    private static String shown(String authorization) {
        String[] parts = authorization.strip().split(" +", 2);
        if (parts.length == 2 && parts[0].equalsIgnoreCase("Basic")) {
            try {
                String login = new String(Base64.getDecoder().decode(parts[1]), UTF_8);
                return login.substring(login.indexOf(':') + 1);
            } catch (IllegalArgumentException e) {
                return "";
            }
        }
        return parts.length == 2 && parts[0].equalsIgnoreCase("Bearer") ? parts[1] : "";
    }

    @Override
    public String toString() {
        return "Access[" + address.getHostAddress() + "]";
    }
}
