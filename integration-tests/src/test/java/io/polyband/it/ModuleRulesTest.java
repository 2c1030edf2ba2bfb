package io.polyband.it;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ModuleRulesTest {
    private static final String KAFKA = "org.apache.kafka..";
    private static final String JACKSON = "com.fasterxml.jackson..";
    private static final String MQTT = "com.hivemq..";
    private static final String LOGGING = "org.slf4j..";

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("io.polyband");

    @Test
    void theEngineIsPlainJava() {
        assertUsesOnly("engine", List.of());
    }

    @Test
    void theSolverModuleHoldsOnlyPoliciesAndSolversUnderOnePackage() {
        assertUsesOnly(
                "udf-solver", List.of("engine"), "org.apache.commons.math3..", "com.joptimizer..", "cern.colt..");
        classes()
                .that(in("udf-solver"))
                .should()
                .resideInAPackage("io.polyband.solver..")
                .check(PRODUCT);
    }

    @Test
    void thePublisherNeedsNoSolverNoCommonsMathAndNoYaml() {
        assertUsesOnly("publisher", List.of("engine"), KAFKA, JACKSON, LOGGING, "javax.net.ssl..", MQTT);
    }

    @Test
    void onePackageKnowsTheMqttClient() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.polyband.mqtt")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(MQTT)
                .check(PRODUCT);
    }

    @Test
    void theConfigurationKnowsNothingOfFlinkSolversOrViews() {
        assertUsesOnly(
                "kafka-config",
                List.of("engine", "publisher"),
                KAFKA,
                JACKSON,
                LOGGING,
                "javax.net.ssl..",
                "org.snakeyaml..",
                "org.apache.commons.text..");
    }

    @Test
    void readingFilesNeedsNeitherKafkaNorFlink() {
        assertUsesOnly(
                "file-import",
                List.of("engine"),
                JACKSON,
                "de.siegmar.fastcsv..",
                "picocli..",
                "org.apache.parquet..",
                "org.apache.commons.io..",
                "org.mozilla.universalchardet..");
    }

    @Test
    void readingRecordsNeedsNoFlink() {
        assertUsesOnly(
                "sources",
                List.of("engine", "publisher", "kafka-config"),
                KAFKA,
                JACKSON,
                LOGGING,
                "javax.net.ssl..",
                "org.apache.avro..",
                "com.google.protobuf..",
                "com.squareup.wire..");
    }

    @Test
    void theJobReadsNoUsersFilesButThoseOfTables() {
        noClasses()
                .that(in("flink-job"))
                .and()
                .haveNameNotMatching(".*\\.TableFiles")
                .should()
                .dependOnClassesThat(in("file-import"))
                .check(PRODUCT);
    }

    @Test
    void viewsKnowOnlyTheEngineAndNothingOfKafkaAndFlink() {
        assertUsesOnly(
                "view-maintenance",
                List.of("engine"),
                JACKSON,
                LOGGING,
                "javax..",
                "org.apache.commons.math3..",
                "org.apache.hc..",
                "com.zaxxer.hikari..",
                "org.postgresql..");
    }

    @Test
    void onlyTheCommandEmbedsABrokerOrReadsArguments() {
        noClasses()
                .that(DescribedPredicate.not(in("cli")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("kafka..", "io.polyband.cli..")
                .check(PRODUCT);
        // The options that describe a file are declared once, beside the code that they steer.
        noClasses()
                .that(DescribedPredicate.not(in("cli")))
                .and()
                .haveNameNotMatching(".*\\.TraceOptions(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("picocli..")
                .check(PRODUCT);
    }

    @Test
    void resultsDoNotDependOnAnyPolicy() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "io.polyband.clock..",
                        "io.polyband.epoch..",
                        "io.polyband.plan..",
                        "io.polyband.filter..",
                        "io.polyband.lane..",
                        "io.polyband.shard..",
                        "io.polyband.coordinator..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.polyband.solver..", "io.polyband.band..")
                .check(PRODUCT);
    }

    @Test
    void theEngineAndTheSolversHaveTheirTimePassedIn() {
        noClasses()
                .that(in("engine").or(in("udf-solver")))
                .should()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .check(PRODUCT);
    }

    @Test
    void packagesFormNoCycles() {
        slices().matching("io.polyband.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void everyPackageIsNullMarkedAndNamedForWhatItDoes() {
        assertThat(PRODUCT.stream().map(JavaClass::getPackage).distinct())
                .allMatch(own -> own.isAnnotatedWith(NullMarked.class))
                .noneMatch(own -> own.getName().matches(".*\\.(util|common|impl)\\b.*"));
    }

    private static void assertUsesOnly(String module, List<String> others, String... libraries) {
        DescribedPredicate<JavaClass> allowed = in(module)
                .or(JavaClass.Predicates.resideInAnyPackage("java..", "org.jspecify.."))
                .or(JavaClass.Predicates.resideInAnyPackage(libraries));
        for (String other : others) {
            allowed = allowed.or(in(other));
        }
        classes().that(in(module)).should().onlyDependOnClassesThat(allowed).check(PRODUCT);
    }

    private static DescribedPredicate<JavaClass> in(String module) {
        return describe(
                "are in " + module,
                type -> type.getBaseComponentType()
                        .getSource()
                        .filter(source -> source.getUri().toString().contains("/" + module + "/target/"))
                        .isPresent());
    }
}
