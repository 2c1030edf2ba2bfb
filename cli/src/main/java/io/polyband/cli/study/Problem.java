package io.polyband.cli.study;

import io.polyband.band.BandSettings;
import io.polyband.band.BandSettings.PolicyName;
import io.polyband.config.yaml.Document;
import io.polyband.config.yaml.Mapping;
import io.polyband.config.yaml.YamlValue;
import io.polyband.expression.Expression;
import io.polyband.expression.Expression.Operand;
import io.polyband.expression.Formula;
import io.polyband.expression.Operation;
import io.polyband.expression.Parser;
import io.polyband.solver.geometric.DriftLimit;
import io.polyband.solver.geometric.Program;
import io.polyband.solver.paper.PaperPolicies;
import io.polyband.solver.paper.Part;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * One line of input to {@code solve}.
 *
 * @param items the names of the program's items
 * @param constraintsOfQueries how many of the program's constraints each query has, in order
 */
record Problem(
        String id, BandSettings settings, List<String> items, Program program, List<Integer> constraintsOfQueries) {

    /** Reads a problem. What it leaves out of policy, model and mu comes from the defaults. */
    static Problem read(String line, BandSettings defaults) {
        Mapping json =
                Document.ofJson(line.getBytes(StandardCharsets.UTF_8)).root().openMapping();
        BandSettings settings = settings(json, defaults);
        Mapping items = json.require("items").openMapping();
        List<String> names = List.copyOf(items.keys());
        List<DriftLimit> constraints = new ArrayList<>();
        List<Integer> counts = new ArrayList<>();
        for (YamlValue query : json.require("queries").oneOrMore()) {
            List<DriftLimit> own = constraints(query.openMapping(), names, settings);
            constraints.addAll(own);
            counts.add(own.size());
        }
        List<Mapping> entries =
                names.stream().map(name -> items.require(name).openMapping()).toList();
        Program program = new Program(
                PaperPolicies.objective(settings),
                entries.stream()
                        .mapToDouble(item -> item.require("value").number())
                        .toArray(),
                entries.stream()
                        .mapToDouble(item -> notNegative(item.require("rate")))
                        .toArray(),
                constraints);
        return new Problem(json.get("id").map(YamlValue::text).orElse(""), settings, names, program, counts);
    }

    private static BandSettings settings(Mapping json, BandSettings defaults) {
        BandSettings settings = new BandSettings(
                json.choice("policy", PaperPolicies.solvesPrograms(defaults) ? defaults.policy() : PolicyName.DUAL_DAB),
                defaults.resultCost(),
                json.choice("model", defaults.model()),
                json.get("mu").map(Problem::notNegative).orElse(defaults.mu()),
                defaults.signs(),
                defaults.rates(),
                defaults.aaoPeriod(),
                defaults.solver());
        if (!PaperPolicies.solvesPrograms(settings)) {
            throw json.require("policy").error("only optimal-refresh, dual-dab and aao are geometric programs");
        }
        return settings;
    }

    private static List<DriftLimit> constraints(Mapping query, List<String> names, BandSettings settings) {
        Expression formula = query.has("terms")
                ? new Expression.Sum(query.require("terms").oneOrMore().stream()
                        .map(Problem::term)
                        .toList())
                : query.require("expression").as(Parser::parse);
        Set<String> known = Set.copyOf(names);
        for (String item : Formula.of(formula).items()) {
            if (!known.contains(item)) {
                throw query.error("'" + item + "' is not among the items");
            }
        }
        YamlValue bound = query.require("bound");
        if (bound.number() < Double.MIN_NORMAL) {
            throw bound.error("must be above zero");
        }
        return Part.split(formula, names, settings.signs())
                .filter(parts -> !parts.isEmpty())
                .orElseThrow(() -> query.error("a geometric program needs a polynomial that reads an item, with whole"
                        + " positive powers, a degree of at most 32 and at most 20,000 terms"))
                .stream()
                .map(part -> part.constraint(slot -> slot, bound.number()))
                .toList();
    }

    private static Operand term(YamlValue json) {
        Mapping term = json.openMapping();
        Mapping powers = term.require("powers").openMapping();
        List<Operand> factors = new ArrayList<>();
        factors.add(
                new Operand(new Expression.Constant(term.require("coefficient").number()), false));
        for (String item : powers.keys()) {
            factors.add(new Operand(
                    new Expression.Call(
                            Operation.POWER,
                            new Expression.Item(item),
                            new Expression.Constant(powers.require(item).number())),
                    false));
        }
        return new Operand(new Expression.Product(factors), false);
    }

    private static double notNegative(YamlValue value) {
        if (value.number() < 0) {
            throw value.error("must not be negative");
        }
        return value.number();
    }
}
