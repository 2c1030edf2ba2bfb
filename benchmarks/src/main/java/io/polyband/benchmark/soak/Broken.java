package io.polyband.benchmark.soak;

/** The simulation has found the protocol at fault. */
final class Broken extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Broken(String finding) {
        super(finding);
    }
}
