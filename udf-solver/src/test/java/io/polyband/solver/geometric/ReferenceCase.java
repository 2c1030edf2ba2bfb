package io.polyband.solver.geometric;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** A problem with the optimal cost on which CVXOPT, Clarabel and ECOS agree. */
record ReferenceCase(String id, Program program, double cost) {

    static List<ReferenceCase> all() throws IOException {
        try (InputStream in = ReferenceCase.class.getResourceAsStream("/solver-cases.jsonl")) {
            return new ObjectMapper()
                    .readerFor(JsonNode.class).<JsonNode>readValues(in).readAll().stream()
                            .map(ReferenceCase::read)
                            .toList();
        }
    }

    private static ReferenceCase read(JsonNode json) {
        List<String> items =
                json.get("items").propertyStream().map(Map.Entry::getKey).toList();
        Model model = json.get("model").asText().equals("monotonic") ? Model.MONOTONIC : Model.RANDOM_WALK;
        Objective objective = json.get("policy").asText().equals("optimal-refresh")
                ? Objective.refreshes(model)
                : Objective.totalCost(model, json.get("mu").asDouble());
        Program program = new Program(
                objective,
                column(json, "value"),
                column(json, "rate"),
                json.get("queries")
                        .valueStream()
                        .map(query -> constraint(query, items))
                        .toList());
        return new ReferenceCase(
                json.get("id").asText(), program, json.at("/expected/cost").asDouble());
    }

    private static double[] column(JsonNode json, String field) {
        return json.get("items")
                .valueStream()
                .mapToDouble(item -> item.get(field).asDouble())
                .toArray();
    }

    private static DriftLimit constraint(JsonNode query, List<String> items) {
        List<String> variables = new ArrayList<>();
        Posynomial.Builder polynomial = Posynomial.builder();
        for (JsonNode term : query.get("terms")) {
            List<Integer> factors = new ArrayList<>();
            term.get("powers").forEachEntry((item, power) -> {
                if (!variables.contains(item)) {
                    variables.add(item);
                }
                factors.addAll(Collections.nCopies(power.asInt(), variables.indexOf(item)));
            });
            polynomial.term(
                    term.get("coefficient").asDouble(),
                    factors.stream().mapToInt(Integer::intValue).toArray());
        }
        return new DriftLimit(
                polynomial.build(),
                variables.stream().mapToInt(items::indexOf).toArray(),
                query.get("bound").asDouble());
    }

    @Override
    public String toString() {
        return id;
    }
}
