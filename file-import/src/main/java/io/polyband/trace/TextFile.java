package io.polyband.trace;

import io.polyband.input.BadInputException;
import io.polyband.text.Encoding;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** A file or standard input, as text: unpacked if it is gzip, and decoded as its first bytes suggest. */
final class TextFile implements Closeable {
    private static final String STANDARD_INPUT = "standard input";
    private static final int BUFFER = 1 << 16;
    private static final Charset WINDOWS_WESTERN = Charset.forName("windows-1252");

    /** One reading of the input, with what is worth saying about its bytes. */
    record Text(BufferedReader reader, List<String> notes) {}

    private final String name;
    private final @Nullable Path file;
    private final boolean temporary;
    private @Nullable SeekableByteChannel firstReading;

    private TextFile(String name, @Nullable Path file, boolean temporary) {
        this.name = name;
        this.file = file;
        this.temporary = temporary;
    }

    static boolean isStandardInput(Path path) {
        return path.toString().equals("-");
    }

    /** Standard input, which can be read only once. */
    static TextFile live() {
        return new TextFile(STANDARD_INPUT, null, false);
    }

    /** An input that can be read many times. For that, a pipe is first copied to a temporary file. */
    static TextFile whole(Path path) {
        boolean standard = isStandardInput(path);
        if (!standard && Files.isRegularFile(path)) {
            return new TextFile(path.toString(), path, false);
        }
        String name = standard ? STANDARD_INPUT : path.toString();
        try (InputStream pipe = standard ? System.in : Files.newInputStream(path)) {
            Path copy = Files.createTempFile("polyband-input", null);
            copy.toFile().deleteOnExit();
            try (var out = Files.newOutputStream(copy)) {
                pipe.transferTo(out);
            }
            return new TextFile(name, copy, true);
        } catch (IOException e) {
            throw unreadable(e).at(name);
        }
    }

    static BadInputException unreadable(IOException e) {
        if (e instanceof NoSuchFileException) {
            return new BadInputException("no such file", e);
        }
        if (e instanceof AccessDeniedException) {
            return new BadInputException("permission denied", e);
        }
        if (e instanceof EOFException) {
            return new BadInputException("the gzip data ends too early; the file is incomplete", e);
        }
        return new BadInputException("cannot be read: " + e.getMessage(), e);
    }

    String name() {
        return name;
    }

    /** The file's name without its folder and extensions: {@code BRK.B} for {@code prices/BRK.B.csv.gz}. */
    String stem() {
        return String.valueOf(Path.of(name).getFileName()).replaceFirst("(?i)(\\.[a-z]{3,6})?(\\.gz)?$", "");
    }

    boolean isLive() {
        return file == null;
    }

    /** How far the first reading has come, from 0 to 1. */
    double shareRead() {
        try {
            return firstReading == null ? 0 : (double) firstReading.position() / firstReading.size();
        } catch (IOException e) {
            return 1;
        }
    }

    /** Starts a reading, in the given character set or else the one that the bytes show. */
    Text open(@Nullable Charset charset) throws IOException {
        InputStream bytes = System.in;
        if (file != null) {
            SeekableByteChannel channel = Files.newByteChannel(file);
            firstReading = firstReading == null ? channel : firstReading;
            bytes = Channels.newInputStream(channel);
        }
        try {
            return decode(new BufferedInputStream(bytes, BUFFER), charset);
        } catch (IOException | BadInputException e) {
            bytes.close();
            throw e;
        }
    }

    private Text decode(InputStream raw, @Nullable Charset given) throws IOException {
        List<String> notes = new ArrayList<>();
        InputStream bytes = raw;
        byte[] head = peek(bytes);
        if (startsWith(head, "\u001f\u008b")) {
            bytes = new BufferedInputStream(new GZIPInputStream(bytes, BUFFER), BUFFER);
            head = peek(bytes);
            notes.add("gzip");
        }
        if (startsWith(head, "PK\3\4") || startsWith(head, "\u00d0\u00cf\u0011\u00e0") || startsWith(head, "PAR1")) {
            throw new BadInputException("this is a workbook, an archive or Parquet, not text; export it as CSV");
        }
        Encoding encoding = Encoding.of(head);
        Charset charset = given == null || encoding.markLength() > 0 ? encoding.charset() : given;
        if (given == null && encoding.equals(new Encoding(StandardCharsets.UTF_8, 0)) && !isUtf8(head)) {
            charset = WINDOWS_WESTERN;
            notes.add("not UTF-8, so read as windows-1252 (see --encoding)");
        } else if (!charset.equals(StandardCharsets.UTF_8)) {
            notes.add(charset.name());
        }
        bytes.skipNBytes(encoding.markLength());
        return new Text(new BufferedReader(new InputStreamReader(bytes, charset), BUFFER), notes);
    }

    /** The first bytes, which stay unread. Live input is not made to wait for more than a few. */
    private byte[] peek(InputStream bytes) throws IOException {
        bytes.mark(BUFFER);
        byte[] head = bytes.readNBytes(isLive() ? Encoding.HEAD_LENGTH : BUFFER);
        bytes.reset();
        return head;
    }

    private static boolean startsWith(byte[] head, String magic) {
        return new String(head, 0, Math.min(head.length, magic.length()), StandardCharsets.ISO_8859_1).equals(magic);
    }

    private static boolean isUtf8(byte[] head) {
        return !StandardCharsets.UTF_8
                .newDecoder()
                .decode(ByteBuffer.wrap(head), CharBuffer.allocate(head.length), false)
                .isError();
    }

    @Override
    public void close() {
        try {
            if (temporary && file != null) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
