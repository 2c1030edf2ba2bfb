package io.polyband.filter;

/**
 * Why an item's last tick may not be its value.
 *
 * @param kind {@link Statement.Kind#LOST} or {@link Statement.Kind#BEHIND}
 * @param until a tick after this time ends the doubt
 */
public record Doubt(Statement.Kind kind, long until) {}
