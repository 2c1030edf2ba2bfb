package io.polyband.job.intake;

import io.polyband.clock.Progress;
import io.polyband.epoch.Flush;
import io.polyband.table.TableRow;
import java.util.List;

/**
 * What the clock hears of a fetch.
 *
 * @param onBacklog whether so much lies unread that no one is waiting for these ticks
 * @param rows the records of tables that it holds
 */
public record ReaderReport(Flush flush, Progress progress, boolean onBacklog, List<TableRow> rows) {}
