package io.polyband.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.polyband.input.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GatewaySectionTest {
    @TempDir
    Path folder;

    @Test
    void byDefaultItServesHttpOnLoopbackAlone() throws IOException {
        GatewaySettings settings = ConfigFile.readGateway(write("{}"), List.of());

        assertThat(settings.http().listen().toString()).isEqualTo("/127.0.0.1:8643");
        assertThat(settings.mqtt()).isNull();
    }

    @Test
    void theJobNeedsNoneOfItsSecrets() throws IOException {
        Path file = write("{http: {secret: \"${NOT_SET_FOR_THE_JOB}\"}}");

        assertThat(ConfigFile.read(file, List.of()).queries()).isEmpty();
        assertThatThrownBy(() -> ConfigFile.readGateway(file, List.of())).hasMessageContaining("NOT_SET_FOR_THE_JOB");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {http: {listen: "0.0.0.0:8643"}}                         | give a 'secret'
            {http: {secret: }}                                       | give a 'secret'
            {http: {secret: s3cret}}                                 | at least 16 characters
            {http: {listen: 99999}}                                  | expected a port
            {http: {listen: off}}                                    | no device can reach
            {http: {certificate: no.pem, key: no.key}}               | cannot be read
            {http: {certificate: a, key: "BEGIN PRIVATE KEY s3cret"}} | and not the key
            {mqtt: {url: "mqtt://me:s3cret@127.0.0.1"}}              | no login in it
            {mqtt: {url: "127.0.0.1:1883"}}                          | expected mqtt://
            {mqtt: {url: "mqtt://127.0.0.1", password: s3cret}}      | needs a user name
            {mqtt: {url: "mqtt://127.0.0.1", version: 4}}            | 3.1.1 or 5
            {mqtt: {url: "mqtt://127.0.0.1", shares: 17}}            | from 1 to 16
            """)
    void aMistakeIsNamedWithItsLineAndNoSecretIs(String section, String reason) throws IOException {
        Path file = write(section);

        assertThatThrownBy(() -> ConfigFile.readGateway(file, List.of()))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("job.yaml:2", reason)
                .hasMessageNotContaining("s3cret");
    }

    private Path write(String section) throws IOException {
        return Files.writeString(folder.resolve("job.yaml"), "queries: []\ngateway: " + section + "\n");
    }
}
