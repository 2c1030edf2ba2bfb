package io.polyband.job.intake;

import org.apache.flink.api.connector.source.SourceEvent;

/** Whether a subtask that joins a view's events has so many waiting that no more should be read. */
public record Hold(int subtask, boolean wanted) implements SourceEvent {}
