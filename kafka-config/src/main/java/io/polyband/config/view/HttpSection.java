package io.polyband.config.view;

import io.polyband.config.yaml.ConfigText;
import io.polyband.config.yaml.Mapping;
import io.polyband.config.yaml.YamlValue;
import io.polyband.input.BadInputException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads a view's {@code lookup.http}. No error quotes a value that may be a secret. */
final class HttpSection {
    private static final int MAX_BATCH = 10_000;

    private enum Method {
        GET,
        POST
    }

    private HttpSection() {}

    static LookupSettings.Http read(YamlValue value, Path folder) {
        Mapping http = value.mapping("url", "method", "body", "headers", "auth", "batch", "not-found");
        Optional<String> body = http.get("body")
                .map(written ->
                        written.isMapping() || written.isList() ? written.json().toString() : written.text());
        Method method = http.choice("method", body.isPresent() ? Method.POST : Method.GET);
        if (method == Method.GET && body.isPresent()) {
            throw http.error("a GET has no body; set 'method' to POST");
        }
        Map<String, String> headers = texts(http, "headers");
        if (http.has("auth") && headers.keySet().stream().anyMatch("Authorization"::equalsIgnoreCase)) {
            throw http.error("'auth' sets the header Authorization, so leave that out of 'headers'");
        }
        return new LookupSettings.Http(
                http.require("url").text(),
                method == Method.GET ? null : body.orElse(""),
                headers,
                http.get("auth").map(auth -> auth(auth, folder)).orElse(null),
                http.get("batch").map(HttpSection::batch).orElse(null),
                http.get("not-found").map(YamlValue::oneOrMore).orElse(List.of()).stream()
                        .map(sign -> sign.as(HttpSection::notFound))
                        .toList());
    }

    private static Map<String, String> texts(Mapping parent, String key) {
        Map<String, String> texts = new LinkedHashMap<>();
        parent.get(key)
                .map(YamlValue::openMapping)
                .ifPresent(written -> written.keys()
                        .forEach(name -> texts.put(name, written.require(name).text())));
        return texts;
    }

    private static LookupSettings.Auth auth(YamlValue value, Path folder) {
        Mapping auth = value.mapping(
                "token-url", "client-id", "client-secret", "scope", "parameters", "client-auth", "token-file");
        if (auth.has("token-file") ? auth.keys().size() > 1 : !auth.has("token-url")) {
            throw auth.error("give either 'token-file', or 'token-url' with 'client-id' and 'client-secret'");
        }
        if (auth.has("token-file")) {
            YamlValue file = auth.require("token-file");
            return new LookupSettings.TokenFile(file.as(name -> ConfigText.resolve(folder, name))
                    .toAbsolutePath()
                    .toString());
        }
        Map<String, String> parameters = texts(auth, "parameters");
        auth.get("scope")
                .ifPresent(scope -> parameters.put(
                        "scope", scope.oneOrMore().stream().map(YamlValue::text).collect(Collectors.joining(" "))));
        return new LookupSettings.OAuth(
                auth.require("token-url").text(),
                auth.require("client-id").text(),
                auth.require("client-secret").text(),
                parameters,
                auth.choice("client-auth", LookupSettings.ClientAuth.BASIC));
    }

    private static LookupSettings.Batch batch(YamlValue value) {
        Mapping batch = value.mapping("size", "records", "key", "next");
        return new LookupSettings.Batch(
                batch.require("size").integer(1, MAX_BATCH),
                batch.get("records").map(YamlValue::pointer).orElse(""),
                batch.get("key").map(YamlValue::pointer).orElse(null),
                batch.get("next").map(YamlValue::pointer).orElse(null));
    }

    private static String notFound(String sign) {
        if (!sign.matches("[24]\\d\\d|/.*") || sign.matches("200|401|407|408|429")) {
            throw new BadInputException(
                    "expected a status that can mean \"no such key\", such as 404, or a JSON pointer, such as /missing");
        }
        return sign;
    }
}
