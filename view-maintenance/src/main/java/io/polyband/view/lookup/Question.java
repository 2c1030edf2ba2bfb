package io.polyband.view.lookup;

import org.jspecify.annotations.Nullable;

/**
 * A key to look up.
 *
 * @param known its last reply, so that the service can be asked whether that still holds
 */
public record Question(String key, Reply.@Nullable Found known) {}
