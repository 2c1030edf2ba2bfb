package io.polyband.text;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/**
 * The form of Unicode that a file's first bytes show.
 *
 * @param markLength the bytes of its byte-order mark, which are not part of the text
 */
public record Encoding(Charset charset, int markLength) {
    /** How many bytes {@link #of} looks at. */
    public static final int HEAD_LENGTH = 4;

    /** Goes by the byte-order mark, or by the zero bytes around a first ASCII character. All else counts as UTF-8. */
    public static Encoding of(byte[] head) {
        int[] b = {-1, -1, -1, -1};
        for (int i = 0; i < Math.min(head.length, HEAD_LENGTH); i++) {
            b[i] = Byte.toUnsignedInt(head[i]);
        }
        boolean littleMark = b[0] == 0xFF && b[1] == 0xFE;
        if (b[0] == 0xEF && b[1] == 0xBB && b[2] == 0xBF) {
            return new Encoding(StandardCharsets.UTF_8, 3);
        }
        if (b[2] == 0 && b[3] == 0 && (littleMark || (b[0] > 0 && b[1] == 0))) {
            return new Encoding(Charset.forName("UTF-32LE"), littleMark ? 4 : 0);
        }
        if (b[0] == 0 && b[1] == 0 && b[3] > 0) {
            return new Encoding(Charset.forName("UTF-32BE"), b[2] == 0xFE ? 4 : 0);
        }
        if (littleMark || (b[0] > 0 && b[1] == 0)) {
            return new Encoding(StandardCharsets.UTF_16LE, littleMark ? 2 : 0);
        }
        if ((b[0] == 0xFE && b[1] == 0xFF) || (b[0] == 0 && b[1] > 0)) {
            return new Encoding(StandardCharsets.UTF_16BE, b[0] == 0 ? 0 : 2);
        }
        return new Encoding(StandardCharsets.UTF_8, 0);
    }
}
