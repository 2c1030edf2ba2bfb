package io.polyband.config;

import io.polyband.band.BandSettings;
import io.polyband.config.yaml.Mapping;
import io.polyband.config.yaml.YamlValue;

/** Reads the {@code bands} section. */
final class BandsSection {
    private BandsSection() {}

    static BandSettings read(Mapping root) {
        Mapping bands =
                root.section("bands", "policy", "result-cost", "model", "mu", "signs", "rates", "aao-period", "solver");
        BandSettings defaults = BandSettings.DEFAULTS;
        return new BandSettings(
                bands.choice("policy", defaults.policy()),
                bands.get("result-cost").map(BandsSection::cost).orElse(defaults.resultCost()),
                bands.choice("model", defaults.model()),
                bands.get("mu").map(BandsSection::cost).orElse(defaults.mu()),
                bands.choice("signs", defaults.signs()),
                bands.choice("rates", defaults.rates()),
                bands.get("aao-period").map(YamlValue::positiveDuration).orElse(defaults.aaoPeriod()),
                bands.choice("solver", defaults.solver()));
    }

    private static double cost(YamlValue value) {
        double messages = value.number();
        if (messages < 0) {
            throw value.error("must not be negative");
        }
        return messages;
    }
}
