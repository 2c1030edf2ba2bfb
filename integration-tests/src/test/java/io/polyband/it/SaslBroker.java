package io.polyband.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.cli.embedded.EmbeddedKafka;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.security.auth.callback.Callback;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerValidatorCallback;
import org.apache.kafka.common.security.oauthbearer.internals.secured.BasicOAuthBearerToken;

/** A real broker that admits one user, whose password configurations take from the environment. */
public final class SaslBroker implements AutoCloseable {
    /** A JSON Web Token that it takes in place of the password. */
    public static final String TOKEN = Stream.of(
                    "{\"alg\":\"HS256\"}", "{\"sub\":\"job\",\"exp\":4102444800}", "signed")
            .map(part -> Base64.getUrlEncoder().withoutPadding().encodeToString(part.getBytes(UTF_8)))
            .collect(Collectors.joining("."));

    private static final String VARIABLE = "KAFKA_PASSWORD";
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required";

    private final String password = UUID.randomUUID().toString();
    private final EmbeddedKafka kafka;

    /** Admits the bearer of {@link #TOKEN}. */
    public static final class TokenCheck implements AuthenticateCallbackHandler {
        @Override
        public void configure(Map<String, ?> options, String mechanism, List<AppConfigurationEntry> login) {}

        @Override
        public void handle(Callback[] callbacks) {
            if (callbacks[0] instanceof OAuthBearerValidatorCallback asked
                    && asked.tokenValue().equals(TOKEN)) {
                asked.token(
                        new BasicOAuthBearerToken(TOKEN, Set.of(), System.currentTimeMillis() + 3_600_000, "job", 0L));
            }
        }

        @Override
        public void close() {}
    }

    public SaslBroker(Path folder) {
        kafka = EmbeddedKafka.start(
                folder,
                0,
                Map.of(
                        "listener.security.protocol.map",
                        "CLIENTS:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
                        "sasl.enabled.mechanisms",
                        "PLAIN,OAUTHBEARER",
                        "listener.name.clients.oauthbearer.sasl.jaas.config",
                        OAuthBearerLoginModule.class.getName() + " required;",
                        "listener.name.clients.oauthbearer.sasl.server.callback.handler.class",
                        TokenCheck.class.getName(),
                        "broker.session.timeout.ms",
                        "60000",
                        "sasl.mechanism.inter.broker.protocol",
                        "PLAIN",
                        "listener.name.clients.plain.sasl.jaas.config",
                        "%s username=\"job\" password=\"%s\" user_job=\"%s\";".formatted(LOGIN, password, password)));
    }

    public String password() {
        return password;
    }

    /** An environment that holds this password, right or wrong. */
    public static Map<String, String> environment(String password) {
        return Map.of(VARIABLE, password);
    }

    /** The section of a configuration file that leads to this broker. */
    public String section() {
        return """
                kafka:
                  bootstrap-servers: %s
                  properties:
                    security.protocol: SASL_PLAINTEXT
                    sasl.mechanism: PLAIN
                    request.timeout.ms: 60000
                    sasl.jaas.config: %s username="job" password="${%s}";
                """.formatted(kafka.address(), LOGIN, VARIABLE);
    }

    /** Reads a file that has the {@link #section}. */
    public Config read(Path file) {
        return ConfigFile.read(file, List.of(), environment(password));
    }

    @Override
    public void close() {
        kafka.close();
    }
}
