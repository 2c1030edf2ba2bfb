package io.polyband.config;

import io.polyband.config.yaml.Mapping;
import io.polyband.config.yaml.YamlValue;
import io.polyband.input.BadInputException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** Reads the sections {@code results} and {@code alerts}. No error quotes the webhook's address or a header's value. */
final class ResultsSection {
    private static final Duration DEFAULT_REPEAT_AFTER = Duration.ofMinutes(5);
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

    private ResultsSection() {}

    static ResultSettings read(Mapping root) {
        Mapping results = root.section("results", "repeat-after", "latest");
        return new ResultSettings(
                results.get("repeat-after").map(YamlValue::positiveDuration).orElse(DEFAULT_REPEAT_AFTER),
                results.flag("latest"),
                root.section("alerts", "webhook")
                        .get("webhook")
                        .map(ResultsSection::webhook)
                        .orElse(null));
    }

    private static ResultSettings.Webhook webhook(YamlValue value) {
        Mapping webhook = value.mapping("url", "headers", "format", "timeout");
        URI url = secret(webhook.require("url"), ResultsSection::url);
        Map<String, String> headers = new LinkedHashMap<>();
        webhook.get("headers").map(YamlValue::openMapping).ifPresent(written -> {
            if (written.keys().stream().anyMatch(name -> name.contains(":"))) {
                throw written.error("write each header as 'name: value', with a space after the colon");
            }
            written.keys()
                    .forEach(name -> headers.put(name, secret(written.require(name), text -> header(name, text))));
        });
        return new ResultSettings.Webhook(
                url,
                headers,
                webhook.choice("format", ResultSettings.Webhook.Format.JSON),
                webhook.get("timeout").map(YamlValue::positiveDuration).orElse(DEFAULT_TIMEOUT));
    }

    /** Unlike {@link YamlValue#as}, its error does not show what was found. */
    private static <T> T secret(YamlValue value, Function<String, T> parser) {
        String text = value.text();
        return value.checked(() -> parser.apply(text));
    }

    @SuppressWarnings("UnusedException") // The cause quotes the address.
    private static URI url(String text) {
        try {
            URI url = HttpRequest.newBuilder(URI.create(text.strip())).build().uri();
            if (url.getRawUserInfo() != null) {
                throw new BadInputException(
                        "give credentials in a header, such as Authorization, and not before the host");
            }
            return url;
        } catch (IllegalArgumentException e) {
            throw new BadInputException(
                    "expected an address that starts with http:// or https://, with no _ in its host's name");
        }
    }

    /** A secret that was read from a file often ends in a newline. */
    @SuppressWarnings("UnusedException") // The cause quotes the value.
    private static String header(String name, String text) {
        try {
            HttpRequest.newBuilder().header(name, text.strip());
            return text.strip();
        } catch (IllegalArgumentException e) {
            throw new BadInputException("this header cannot be set, or has a character that HTTP does not allow");
        }
    }
}
