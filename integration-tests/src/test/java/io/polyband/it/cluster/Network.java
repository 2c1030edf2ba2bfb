package io.polyband.it.cluster;

import static org.awaitility.Awaitility.await;

import io.polyband.it.JobTopics;
import io.polyband.it.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Hosts on one switch, each a network namespace. It must be made in a process that {@link #isolation} has started. */
final class Network {
    /** The address of the process that has made the network. */
    static final String HUB = "10.77.0.1";

    private int hosts = 1;

    /** One host, and its port on the switch. */
    record Host(String address, String port, List<String> launcher) {
        /** Its packets vanish meanwhile, and no connection is closed. */
        void cutOffDuring(Runnable meanwhile) {
            ip(List.of(), "link set " + port + " nomaster");
            meanwhile.run();
            ip(List.of(), "link set " + port + " master switch");
        }
    }

    Network() {
        ip(List.of(), "link add name switch type bridge");
        raise(List.of(), "switch", HUB);
    }

    /** Starts a process with no way to this machine's network. Whatever it starts ends with it. */
    static List<String> isolation() {
        Stream.of("ip", "nsenter").forEach(Programs::find);
        List<String> launcher =
                List.of(Programs.find("unshare"), "--net", "--pid", "--fork", "--kill-child", "--mount-proc");
        Process attempt = Programs.start(new ProcessBuilder(
                Stream.concat(launcher.stream(), Stream.of("true")).toList()));
        Programs.require(attempt.onExit().join().exitValue() == 0, "the right to make namespaces");
        return launcher;
    }

    Host add() {
        long keeper = Programs.start(new ProcessBuilder("unshare", "--net", "sleep", "infinity"))
                .pid();
        Path namespace = Path.of("/proc/" + keeper + "/ns/net");
        await().atMost(JobTopics.PATIENCE)
                .until(() -> !Files.readSymbolicLink(namespace)
                        .equals(Files.readSymbolicLink(Path.of("/proc/self/ns/net"))));
        hosts++;
        Host host = new Host("10.77.0." + hosts, "port" + hosts, List.of("nsenter", "--net=" + namespace));
        ip(List.of(), "link add name " + host.port() + " type veth peer name eth0 netns " + keeper);
        ip(List.of(), "link set " + host.port() + " master switch up");
        raise(host.launcher(), "eth0", host.address());
        return host;
    }

    private static void raise(List<String> launcher, String device, String address) {
        ip(launcher, "link set lo up");
        ip(launcher, "address add " + address + "/24 dev " + device);
        ip(launcher, "link set " + device + " up");
    }

    private static void ip(List<String> launcher, String arguments) {
        Programs.run(
                Path.of("."),
                Stream.of(launcher, List.of(Programs.find("ip")), List.of(arguments.split(" ", -1)))
                        .flatMap(List::stream)
                        .toArray());
    }
}
