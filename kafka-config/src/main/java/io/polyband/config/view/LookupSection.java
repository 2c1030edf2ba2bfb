package io.polyband.config.view;

import io.polyband.config.view.LookupSettings.Backend;
import io.polyband.config.view.LookupSettings.RateLimit;
import io.polyband.config.yaml.Mapping;
import io.polyband.config.yaml.YamlValue;
import io.polyband.input.BadInputException;
import io.polyband.time.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a view's {@code lookup}. */
public final class LookupSection {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);
    private static final int HTTP_CONCURRENCY = 16;
    private static final int JDBC_CONCURRENCY = 4;
    private static final int MAX_CONCURRENCY = 1000;

    private static final Pattern RATE = Pattern.compile("\\s*([1-9]\\d{0,8})\\s*/\\s*+(\\d?)(\\S*+)\\s*+");

    private LookupSection() {}

    static LookupSettings read(YamlValue value, Path folder) {
        Mapping lookup = value.mapping("http", "jdbc", "fields", "changed-at", "rate-limit", "timeout", "concurrency");
        boolean http = lookup.has("http");
        if (http == lookup.has("jdbc")) {
            throw lookup.error("give either 'http' or 'jdbc'");
        }
        Map<String, String> fields =
                lookup.get("fields").map(written -> fields(written, http)).orElse(Map.of());
        if (http && fields.isEmpty()) {
            throw lookup.error("'fields' is missing; name at least one, such as {followers: /followers_count}");
        }
        return new LookupSettings(
                http ? HttpSection.read(lookup.require("http"), folder) : jdbc(lookup.require("jdbc")),
                fields,
                lookup.get("changed-at")
                        .map(YamlValue::text)
                        .map(name -> fields.getOrDefault(name, http ? name : name.replaceFirst("^/", "")))
                        .orElse(null),
                lookup.get("rate-limit")
                        .map(rate -> rate.as(LookupSection::rate))
                        .orElse(null),
                lookup.get("timeout").map(YamlValue::positiveDuration).orElse(DEFAULT_TIMEOUT),
                lookup.get("concurrency")
                        .map(number -> number.integer(1, MAX_CONCURRENCY))
                        .orElse(http ? HTTP_CONCURRENCY : JDBC_CONCURRENCY));
    }

    private static Map<String, String> fields(YamlValue value, boolean http) {
        Mapping written = value.openMapping();
        if (written.has("count")) {
            throw written.key("count").error("'count' is the key's number of events; give the field another name");
        }
        Map<String, String> fields = new LinkedHashMap<>();
        for (String name : written.keys()) {
            YamlValue source = written.require(name);
            fields.put(name, http ? source.pointer() : source.text().replaceFirst("^/", ""));
        }
        return fields;
    }

    private static Backend jdbc(YamlValue value) {
        Mapping jdbc = value.mapping("url", "user", "password", "query", "types");
        String url = jdbcUrl(jdbc);
        String query = jdbc.require("query").text();
        if (!query.contains("?") || query.contains(ViewSettings.KEY)) {
            throw jdbc.require("query").error("write ? where the key goes, as in: select a from t where id = ?");
        }
        return new LookupSettings.Jdbc(
                url,
                jdbc.get("user").map(YamlValue::text).orElse(null),
                jdbc.get("password").map(YamlValue::text).orElse(null),
                query,
                jdbc.choice("types", LookupSettings.Types.TEXT));
    }

    /** The checked address of a {@code jdbc} mapping. No error quotes it. */
    public static String jdbcUrl(Mapping jdbc) {
        String url = jdbc.require("url").text();
        if (!url.startsWith("jdbc:")) {
            throw jdbc.require("url").error("expected a JDBC url, such as jdbc:postgresql://host:5432/database");
        }
        if (url.matches("jdbc:postgresql://[^/?]*@.*")) {
            throw jdbc.require("url").error("give credentials as 'user' and 'password', not before the host");
        }
        return url;
    }

    private static RateLimit rate(String text) {
        Matcher rate = RATE.matcher(text);
        if (rate.matches()) {
            // In 10/s the span's number is left out.
            Duration span = Durations.parse((rate.group(2).isEmpty() ? "1" : rate.group(2)) + rate.group(3));
            if (!span.isZero()) {
                return new RateLimit(Integer.parseInt(rate.group(1)), span);
            }
        }
        throw new BadInputException("expected requests and a span of time, such as 450/15m");
    }
}
