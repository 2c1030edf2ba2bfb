package io.polyband.filter;

/**
 * What a {@link Filter} is set up with.
 *
 * @param maxUnwatched how many items to hold that no query reads; ticks of further ones are dropped
 * @param maxBehind a tick further behind the clock is refused; in milliseconds, or {@link Filter#NEVER}
 */
public record FilterSettings(Silences staleAfter, int maxUnwatched, long maxBehind) {}
