package io.polyband.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

class JobJarTest {

    @Test
    void theJobJarHoldsNeitherJOptimizerNorAnyClassThatFlinkBrings() throws IOException {
        JobJar.assumeBuilt();
        List<String> allowed = List.of(
                "io/polyband/",
                "org/apache/flink/connector/kafka/",
                "org/apache/flink/streaming/connectors/kafka/",
                "org/apache/flink/streaming/util/serialization/JSONKeyValue",
                "org/apache/hc/",
                "org/apache/kafka/",
                "com/fasterxml/jackson/",
                "com/github/luben/zstd/",
                "com/zaxxer/hikari/",
                "de/siegmar/fastcsv/",
                "org/mozilla/universalchardet/",
                // Wire, which parses .proto files, and what it is built on.
                "com/squareup/wire/",
                "okio/",
                "kotlin/",
                "org/intellij/lang/annotations/",
                "org/jetbrains/annotations/",
                "org/jose4j/",
                "org/postgresql/",
                "org/checkerframework/",
                "org/jspecify/");
        try (ZipFile jar = new ZipFile(JobJar.PATH.toFile())) {
            assertThat(jar.stream()
                            .map(ZipEntry::getName)
                            .filter(name -> name.endsWith(".class"))
                            .map(name -> name.replaceFirst("^META-INF/versions/\\d+/", "")))
                    .contains("io/polyband/job/PolybandJob.class")
                    .filteredOn(name -> allowed.stream().noneMatch(name::startsWith))
                    .isEmpty();
        }
    }
}
