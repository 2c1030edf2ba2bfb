package io.polyband.view.http;

import io.polyband.view.lookup.Reply;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpHeaders;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.impl.DefaultSchemePortResolver;
import org.apache.hc.client5.http.utils.URIUtils;
import org.apache.hc.core5.http.HttpHost;
import org.jspecify.annotations.Nullable;

/** Checks and compares addresses. No error quotes one, since it may hold a secret. */
final class Addresses {
    private static final Pattern LINK = Pattern.compile("<([^>]*+)>([^<]*+)");
    private static final Pattern NEXT = Pattern.compile("(?i);\\s*+rel\\s*+=\\s*+(next\\b|\"([^\"]*\\s)?next[\\s\"])");

    private Addresses() {}

    /** Throws an {@link IllegalArgumentException} that calls the address by this name, unless it can be requested. */
    static URI check(String address, String name) {
        URI uri;
        try {
            uri = new URI(address);
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(
                    name + " is malformed at character " + (e.getIndex() + 1) + ": " + e.getReason());
        }
        if (origin(uri) == null) {
            throw new IllegalArgumentException(name + " must start with http:// or https:// and a valid host name");
        }
        if (uri.getRawAuthority().contains("@")) {
            throw new IllegalArgumentException(
                    "put credentials in an Authorization header, not before the host of " + name);
        }
        return uri;
    }

    static boolean sameOrigin(URI one, URI other) {
        return Objects.equals(origin(one), origin(other));
    }

    /** Null if the address has none that HTTP can reach. {@link URI#getHost} knows no name with an underscore. */
    private static @Nullable String origin(URI uri) {
        HttpHost host = URIUtils.extractHost(uri);
        if (host == null || !String.valueOf(uri.getScheme()).matches("(?i)https?")) {
            return null;
        }
        int port = DefaultSchemePortResolver.INSTANCE.resolve(host);
        return (host.getSchemeName() + "://" + host.getHostName() + ":" + port).toLowerCase(Locale.ROOT);
    }

    /** Where a redirect or a link leads. HTTPS never falls back to HTTP. */
    static URI resolve(URI base, String reference) throws Setback {
        URI target;
        try {
            // URI.resolve follows an older standard, under which a bare query also drops the path's last segment.
            target = reference.startsWith("?")
                    ? new URI(base.toString().replaceFirst("[?#].*", "") + reference)
                    : base.resolve(new URI(reference));
        } catch (URISyntaxException e) {
            throw new Setback(Reply.Fault.KEY, "the service pointed to a malformed address");
        }
        boolean noLessSecure =
                "https".equalsIgnoreCase(target.getScheme()) || base.getScheme().equalsIgnoreCase(target.getScheme());
        if (reference.isEmpty() || origin(target) == null || !noLessSecure) {
            throw new Setback(Reply.Fault.KEY, "the service pointed to no address, or to a less secure one");
        }
        return target;
    }

    /** The link to the next page (RFC 8288), if there is one. */
    static Optional<String> nextPage(HttpHeaders headers) {
        return headers.allValues("Link").stream()
                .flatMap(links -> LINK.matcher(links).results())
                .filter(link -> NEXT.matcher(link.group(2)).find())
                .map(link -> link.group(1))
                .findFirst();
    }
}
