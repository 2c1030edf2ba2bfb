package io.polyband.cli.study;

import io.polyband.cli.replay.Contender;
import io.polyband.coordinator.Result;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the page plots, at evenly spaced timestamps of a trace whose length is not known in advance. When there are too
 * many, every second sample is dropped and the stride doubles, so memory and the page stay small. Every pass over the
 * trace comes to the same timestamps, and adds its contenders to those of the passes before.
 */
final class Samples {
    private static final int MOST = 3_000;

    /** A result that stands from the sample with the index {@code from} until the next step. */
    record Step(int from, double value, double error, String status) {}

    /** One query's true value at each sample, and each contender's results. */
    record Plot(String id, String expression, String bound, List<Double> truth, List<List<Step>> results) {}

    private record Sample(long ts, List<Double> truths, List<Snapshot> readings) {}

    /** One contender's messages so far, and its standing result for each query. */
    private record Snapshot(long messages, List<@Nullable Result> results) {}

    private final List<Query> queries;

    private final List<List<Snapshot>> byContender = new ArrayList<>();
    private List<Sample> samples = List.of();
    private long stride;

    Samples(List<Query> queries) {
        this.queries = queries;
    }

    /** Samples some contenders from the start of the trace to its end. */
    final class Pass {
        private final List<? extends Contender> contenders;

        private long timestamps;

        Pass(List<? extends Contender> contenders) {
            this.contenders = contenders;
            samples = new ArrayList<>();
            stride = 1;
        }

        /** Call it for every timestamp, once the contenders have settled it. The last one is always kept. */
        void onSettled(long ts, boolean last) {
            if (timestamps++ % stride != 0 && !last) {
                return;
            }
            if (samples.size() == MOST) {
                List<Sample> all = samples;
                samples = new ArrayList<>(IntStream.range(0, MOST / 2)
                        .mapToObj(index -> all.get(2 * index))
                        .toList());
                stride *= 2;
            }
            samples.add(new Sample(
                    ts,
                    queries.stream()
                            .map(query -> contenders.get(0).truthOf(query.id()))
                            .toList(),
                    contenders.stream().map(this::read).toList()));
            if (last) {
                IntStream.range(0, contenders.size())
                        .forEach(index -> byContender.add(samples.stream()
                                .map(sample -> sample.readings().get(index))
                                .toList()));
            }
        }

        private Snapshot read(Contender contender) {
            List<@Nullable Result> results = new ArrayList<>();
            queries.forEach(query -> results.add(contender.result(query.id())));
            return new Snapshot(contender.summary().cost().messages(), results);
        }
    }

    /** One timestamp in this many is plotted. */
    long stride() {
        return stride;
    }

    List<Long> times() {
        return samples.stream().map(Sample::ts).toList();
    }

    /** For each contender, its messages up to each sample. */
    List<List<Long>> messages() {
        return byContender.stream()
                .map(readings -> readings.stream().map(Snapshot::messages).toList())
                .toList();
    }

    List<Plot> plots() {
        return IntStream.range(0, queries.size()).mapToObj(this::plot).toList();
    }

    private Plot plot(int query) {
        return new Plot(
                queries.get(query).id(),
                queries.get(query).expression(),
                queries.get(query).bound().text(),
                samples.stream().map(sample -> sample.truths().get(query)).toList(),
                byContender.stream().map(readings -> steps(query, readings)).toList());
    }

    private static List<Step> steps(int query, List<Snapshot> readings) {
        List<Step> steps = new ArrayList<>();
        Result before = null;
        for (int index = 0; index < readings.size(); index++) {
            Result result = readings.get(index).results().get(query);
            if (result != null && !result.equals(before)) {
                steps.add(new Step(
                        index,
                        result.value(),
                        result.error(),
                        result.status().name().toLowerCase(Locale.ROOT)));
            }
            before = result;
        }
        return steps;
    }
}
