package io.polyband.job.view;

import io.polyband.view.lookup.RateLimiter;
import java.io.IOException;
import java.util.Optional;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a view's rate limiter beside the job's checkpoints. A checkpoint alone would forget the requests made after it,
 * and so refill the limit at every crash.
 */
public final class LimiterFile {
    /** The folder among the checkpoints that holds these files. It must outlive every run of the job. */
    public static final String FOLDER = "rate-limits";

    private static final Logger LOG = LoggerFactory.getLogger(LimiterFile.class);

    private final Path file;
    private boolean failing;

    LimiterFile(String checkpointFolder, String jobName, String view) {
        file = new Path(checkpointFolder, FOLDER + "/" + jobName + "/" + view + ".limit");
    }

    /** The file under a folder for checkpoints or, if the host that submitted the job knew none, under the TaskManager's. */
    static Optional<LimiterFile> find(@Nullable String folder, Configuration taskManager, String jobName, String view) {
        return Optional.ofNullable(folder)
                .or(() -> taskManager.getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY))
                .map(found -> new LimiterFile(found, jobName, view));
    }

    /** Brings the limiter up to date with the file, if there is one. */
    void restore(RateLimiter limiter, long now) throws IOException {
        FileSystem files = file.getFileSystem();
        if (files.exists(file)) {
            try (FSDataInputStream in = files.open(file)) {
                limiter.restore(in.readAllBytes(), now);
            }
        }
    }

    /** A failure is logged once, and does not stop the look-ups. */
    void save(byte[] state) {
        try (FSDataOutputStream out = file.getFileSystem().create(file, FileSystem.WriteMode.OVERWRITE)) {
            out.write(state);
            out.sync();
            failing = false;
        } catch (IOException | RuntimeException e) {
            if (!failing) {
                LOG.warn("Cannot write {}, so a crash now could refill part of the view's rate limit.", file, e);
            }
            failing = true;
        }
    }
}
