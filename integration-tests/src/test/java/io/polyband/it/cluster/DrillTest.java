package io.polyband.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.it.ChildJvm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

@Tag("alone")
class DrillTest {
    @Test
    void onSeparateHostsEveryFailureEndsInAnAuditThatPasses(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
        JobJar.assumeBuilt();
        List<String> command = new ArrayList<>(List.of("-Xmx1500m", Drill.class.getName(), folder.toString()));
        Optional.ofNullable(System.getProperty("flink.lib")).ifPresent(lib -> command.add(0, "-Dflink.lib=" + lib));
        try (ChildJvm drill =
                ChildJvm.start(Network.isolation(), folder, System.getProperty("java.class.path"), Map.of(), command)) {
            assertThat(drill.awaitExit(Duration.ofMinutes(20)))
                    .withFailMessage(drill::output)
                    .isZero();
            assertThat(drill.output().lines().filter(line -> line.contains("Audited after")))
                    .hasSize(4);
        }
    }
}
