package io.polyband.trace;

import java.util.List;

/** The cells of a row, and the line on which it starts. */
record Row(long line, List<String> cells) {

    /** A cell, which is empty beyond the end of the row. */
    String cell(int column) {
        return column < cells.size() ? cells.get(column) : "";
    }

    int width() {
        return cells.size();
    }

    long filled() {
        return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }
}
