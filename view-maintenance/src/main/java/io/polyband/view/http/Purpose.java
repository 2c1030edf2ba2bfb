package io.polyband.view.http;

import io.polyband.view.lookup.Reply;
import io.polyband.view.lookup.Service;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a request is for, through its redirects and pages. */
interface Purpose {
    /** The largest response that is read, once it has been decompressed. */
    int maxBytes();

    Map<String, String> headers();

    /**
     * Takes a response that is no redirect, no refusal and no server's error.
     *
     * @return the address of the next page, if there is one and it is wanted
     */
    Optional<String> take(Transport.Response response) throws Setback;

    /** How it has ended. */
    Service.Outcome outcome(Reply.@Nullable Failed failure, Service.Pause pause);
}
