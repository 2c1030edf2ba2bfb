package io.polyband.it.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.it.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The checks of {@code clients/python}, and the two ways to install it. */
class PythonPackageTest {
    @TempDir
    Path folder;

    @Test
    void ruffFindsNothingInAnyPython() {
        String ruff = Programs.find("ruff");
        Path examples = Programs.REPOSITORY.resolve("examples");

        assertThat(Programs.run(
                        Programs.PYTHON_CLIENT, ruff, "check", "--no-cache", "--config=pyproject.toml", ".", examples))
                .contains("All checks passed");
        Programs.run(
                Programs.PYTHON_CLIENT,
                ruff,
                "format",
                "--check",
                "--no-cache",
                "--config=pyproject.toml",
                ".",
                examples);
    }

    @Test
    void mypyFindsNothingInTheSource() {
        String python = Programs.python("mypy", "paho.mqtt.enums", "confluent_kafka");

        assertThat(Programs.run(Programs.PYTHON_CLIENT, python, "-m", "mypy", "--cache-dir", folder))
                .contains("Success");
    }

    @Test
    void itsOwnTestsPass() {
        assertThat(Programs.run(
                        Programs.PYTHON_CLIENT, Programs.python("pytest"), "-B", "-m", "pytest", "-pno:cacheprovider"))
                .contains(" passed");
    }

    @Test
    void itInstallsFromAWheelAndFromAGitUrlAndNeedsNothingElseForHttp() throws IOException {
        String python = Programs.python("pip", "setuptools.command.bdist_wheel");
        String git = Programs.find("git");
        Path copy = Files.createDirectories(folder.resolve("repository/clients"));
        Programs.run(folder, "cp", "-r", Programs.PYTHON_CLIENT, copy);
        Programs.run(copy.getParent(), git, "init", "-q");
        Programs.run(copy, git, "add", ".");
        Programs.run(copy, git, "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "A copy");
        Programs.run(
                folder, python, "-m", "pip", "wheel", "--no-index", "--no-build-isolation", copy.resolve("python"));

        for (String source : List.of(
                "polyband-0.1.0-py3-none-any.whl",
                "git+" + copy.getParent().toUri() + "#subdirectory=clients/python")) {
            Path target = Files.createTempDirectory(folder, "installed");
            Programs.run(
                    folder, python, "-m", "pip", "install", "--no-index", "--no-build-isolation", "-t", target, source);

            assertThat(target.resolve("polyband/py.typed")).exists();
            assertThat(Programs.run(
                            target,
                            python,
                            "-S",
                            "-c",
                            "import polyband as p; print(p.Publisher('http://127.0.0.1:1', 'j', 'd').sent)"))
                    .isEqualTo("0");
        }
    }
}
