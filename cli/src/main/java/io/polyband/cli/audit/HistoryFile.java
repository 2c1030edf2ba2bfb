package io.polyband.cli.audit;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.audit.CorrectedHistory;
import io.polyband.cli.shell.OutputFile;
import io.polyband.coordinator.Result;
import io.polyband.record.ResultJson;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Writes the corrected history as JSON Lines, in the form of results. */
final class HistoryFile implements CorrectedHistory {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final OutputFile file;

    HistoryFile(OutputFile file) {
        this.file = file;
    }

    @Override
    public void add(Result result, Origin origin) {
        file.writeLine(() -> line(result, origin));
    }

    private static byte[] line(Result result, Origin origin) {
        try {
            ObjectNode json = (ObjectNode) JSON.readTree(ResultJson.write(result));
            if (result.digest() != null) {
                json.put("digest", result.digest());
            }
            if (result.run() != Result.NO_RUN) {
                json.put("run", result.run());
            }
            if (origin != Origin.PUBLISHED) {
                json.put(origin == Origin.CORRECTED ? "corrected" : "unchecked", true);
            }
            return JSON.writeValueAsBytes(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
