package io.polyband.plan;

import io.polyband.query.QueryChange;
import org.jspecify.annotations.Nullable;

/**
 * A query that may have a result on the topic. If a later run does not have it, that run publishes its removal.
 *
 * @param live its definition, if it is in force and came through the queries topic
 * @param digest that of the definition for which bands were being chosen; empty once it has been removed
 */
public record SavedQuery(String id, @Nullable QueryChange live, String digest) {}
