package io.polyband.audit;

import static java.util.Objects.requireNonNull;

import io.polyband.coordinator.Reading;
import io.polyband.query.Digest;
import io.polyband.query.Query;
import java.util.function.BooleanSupplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The truth of one instance of one version of a family. It is undefined while the instance does not exist. */
final class InstanceTruth implements Truth {
    private final String digest;
    private final BooleanSupplier rowsKnown;
    private final boolean fromTicks;
    private Query query;
    private @Nullable Reading reading;

    InstanceTruth(String id, Query family, BooleanSupplier rowsKnown) {
        this.rowsKnown = rowsKnown;
        digest = Digest.of(family);
        fromTicks = requireNonNull(family.from()).isTicks();
        query = family.instance(id, null, family.alerts());
    }

    void take(Reading next) {
        reading = next;
        query = next.query();
    }

    @Override
    public Query query() {
        return query;
    }

    @Override
    public String digest() {
        return digest;
    }

    @Override
    public Kind kind() {
        // An instance from ticks that is seen to exist says itself whether it may lack a row or a value.
        boolean seen = fromTicks && reading != null && reading.kind() == Reading.Kind.DEFINED;
        if ((!seen && !rowsKnown.getAsBoolean()) || (reading != null && reading.doubted())) {
            return Kind.LOST;
        }
        return switch (reading == null ? Reading.Kind.GONE : reading.kind()) {
            case DEFINED -> Kind.DEFINED;
            case UNDEFINED, GONE -> Kind.UNDEFINED;
            case UNDECIDABLE -> Kind.UNDECIDABLE;
        };
    }

    @Override
    public double value() {
        return ifDefined(Reading::value);
    }

    @Override
    public double low() {
        return ifDefined(Reading::low);
    }

    @Override
    public double high() {
        return ifDefined(Reading::high);
    }

    @Override
    public boolean restsOnLateTickSince(long ts) {
        return false;
    }

    private double ifDefined(ToDoubleFunction<Reading> part) {
        return reading != null && kind() == Kind.DEFINED ? part.applyAsDouble(reading) : Double.NaN;
    }
}
