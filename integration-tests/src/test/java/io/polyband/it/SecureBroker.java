package io.polyband.it;

import static org.awaitility.Awaitility.await;

import io.polyband.cli.embedded.EmbeddedKafka;
import io.polyband.config.ConfigFile;
import io.polyband.topic.Clients;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.utils.SecurityUtils;

/** A real broker with TLS and passwords, on which each principal may do what {@code docs/security.md} lists, and no more. */
public final class SecureBroker implements AutoCloseable {
    /** May do anything. */
    public static final String ADMIN = "admin";

    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required";
    private static final Pattern ACL = Pattern.compile("(?m)^\\| (\\w+) \\| (\\w+) \\| `(\\S+)` \\| ([\\w, ]+) \\|$");

    private final String password = UUID.randomUUID().toString();
    private final String address;
    private final String certificate;
    private final EmbeddedKafka kafka;

    public SecureBroker(Path folder, String host) throws IOException {
        Programs.certify(Files.createDirectories(folder), host);
        certificate = Files.readString(folder.resolve("own.pem"));
        address = host + ":" + ChildJvm.freePort();
        String controller = "127.0.0.1:" + ChildJvm.freePort();
        String users = Stream.of(ADMIN, "job", "reader", "editor", "producer", "gateway")
                .map(user -> " user_%s=\"%s\"".formatted(user, password))
                .collect(Collectors.joining());
        kafka = EmbeddedKafka.start(
                folder.resolve("data"),
                0,
                Map.ofEntries(
                        Map.entry("listeners", "CLIENTS://" + address + ",CONTROLLER://" + controller),
                        Map.entry("controller.quorum.voters", "1@" + controller),
                        Map.entry("listener.security.protocol.map", "CLIENTS:SASL_SSL,CONTROLLER:PLAINTEXT"),
                        Map.entry("ssl.keystore.type", "PEM"),
                        Map.entry("ssl.keystore.key", Files.readString(folder.resolve("own.key"))),
                        Map.entry("ssl.keystore.certificate.chain", certificate),
                        Map.entry("ssl.truststore.type", "PEM"),
                        Map.entry("ssl.truststore.certificates", certificate),
                        Map.entry("sasl.enabled.mechanisms", "PLAIN"),
                        Map.entry("sasl.mechanism.inter.broker.protocol", "PLAIN"),
                        Map.entry(
                                "listener.name.clients.plain.sasl.jaas.config",
                                "%s username=\"%s\" password=\"%s\"%s;".formatted(LOGIN, ADMIN, password, users)),
                        Map.entry("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer"),
                        Map.entry("super.users", "User:" + ADMIN + ";User:ANONYMOUS"),
                        Map.entry("broker.session.timeout.ms", "60000")));
    }

    /** The ACLs that the manual lists for a job with this name, which reads one other topic. */
    public static List<AclBinding> documented(String name, String input) throws IOException {
        return ACL.matcher(Files.readString(Programs.REPOSITORY.resolve("docs/security.md")))
                .results()
                .flatMap(row -> Stream.of(row.group(4).split(", ", -1))
                        .map(operation -> acl(
                                row.group(1),
                                SecurityUtils.resourceType(row.group(2)),
                                row.group(3).replace("NAME", name).replace("INPUT", input),
                                SecurityUtils.operation(operation))))
                .toList();
    }

    /** A name that ends in * is a prefix. */
    public static AclBinding acl(String user, ResourceType type, String name, AclOperation operation) {
        return new AclBinding(
                new ResourcePattern(
                        type, name.replace("*", ""), name.endsWith("*") ? PatternType.PREFIXED : PatternType.LITERAL),
                new AccessControlEntry("User:" + user, "*", operation, AclPermissionType.ALLOW));
    }

    /** Returns once the broker applies them. */
    public void grant(List<AclBinding> acls) {
        try (Admin admin = admin()) {
            admin.createAcls(acls)
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            await().atMost(JobTopics.PATIENCE)
                    .until(() -> admin.describeAcls(AclBindingFilter.ANY)
                            .values()
                            .get()
                            .containsAll(acls));
        }
    }

    public Admin admin() {
        return Clients.admin(
                ConfigFile.parse("queries: []\n" + section(ADMIN), List.of()).kafka());
    }

    public String password() {
        return password;
    }

    /** The section of a configuration file that leads to this broker as a user. More keys can be appended to it. */
    public String section(String user) {
        return """
                kafka:
                  bootstrap-servers: %s
                  properties:
                    security.protocol: SASL_SSL
                    ssl.truststore.type: PEM
                    ssl.truststore.certificates: "%s"
                    sasl.mechanism: PLAIN
                    sasl.jaas.config: %s username="%s" password="%s";
                """.formatted(address, certificate.replace("\n", "\\n"), LOGIN, user, password);
    }

    @Override
    public void close() {
        kafka.close();
    }
}
