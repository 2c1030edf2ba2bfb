package io.polyband.job.intake;

import java.util.List;
import io.polyband.table.TableRow;
import io.polyband.clock.Progress;
import io.polyband.epoch.Flush;

/**
 * What the clock hears of a fetch.
 *
 * @param onBacklog whether so much lies unread that no one is waiting for these ticks
  * @param rows the records of tables that it holds
 */
public record ReaderReport(Flush flush, Progress progress, boolean onBacklog, List<TableRow> rows) {}
