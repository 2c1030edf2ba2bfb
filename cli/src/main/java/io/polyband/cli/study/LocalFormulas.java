package io.polyband.cli.study;

import io.polyband.config.Config;
import io.polyband.definition.Definition;
import io.polyband.definition.Definitions;
import io.polyband.definition.Recipes;
import io.polyband.definition.Template;
import io.polyband.expression.Expression;
import io.polyband.expression.Parser;
import io.polyband.query.Query;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A configuration with its local formulas moved to their sources. A part of a formula is local if it reads several items,
 * whose names all start alike up to a separator. Such items most likely come from one device.
 */
final class LocalFormulas {
    private static final String SEPARATORS = "._:/-";

    /** One of them, the item that its source would compute, and the queries that use it. */
    record Local(String prefix, Definition definition, List<String> items, Set<String> queries) {}

    private final Config config;
    private final Definitions definitions;
    private final Recipes recipes;
    private final Map<Expression, Local> found = new LinkedHashMap<>();
    private final Map<String, Expression> rewritten = new HashMap<>();

    /** Looks at some of a configuration's queries. */
    LocalFormulas(Config config, Collection<Query> queries) {
        this.config = config;
        definitions = new Definitions(config.definitions());
        recipes = definitions.recipes();
        for (Query query : queries) {
            Expression whole =
                    query.isFamily() ? definitions.outline(Parser.parseFamily(query.expression())) : query.tree();
            Expression moved = move(whole, query);
            if (!moved.equals(whole)) {
                rewritten.put(query.id(), moved);
            }
        }
    }

    List<Local> all() {
        return List.copyOf(found.values());
    }

    /** Throws a {@link BadInputException} if a formula is beyond the limits once it is written out. */
    Config moved() {
        List<Definition> all = Stream.concat(
                        found.values().stream().map(Local::definition), config.definitions().stream())
                .toList();
        Definitions known = new Definitions(all);
        return config.withDefinitions(all)
                .withQueries(config.queries().stream()
                        .map(query -> !rewritten.containsKey(query.id())
                                ? query
                                : new Query(
                                                query.id(),
                                                rewritten.get(query.id()).text(),
                                                query.bound(),
                                                null,
                                                query.alerts())
                                        .checked(query.from(), known))
                        .toList());
    }

    private Expression move(Expression node, Query query) {
        List<String> items = node.all(Expression.Item.class).stream()
                .map(Expression.Item::name)
                .toList();
        if (items.size() < 2) {
            return node;
        }
        String prefix = prefixOf(items);
        Set<String> placeholders = Definitions.placeholdersIn(node);
        boolean isLocal = !prefix.isEmpty()
                && !node.isTest()
                && !node.contains(part -> part instanceof Expression.Aggregate || part instanceof Expression.Column)
                && (query.isFamily()
                        ? new Template(prefix).placeholders().containsAll(placeholders)
                        : placeholders.isEmpty())
                && items.stream().noneMatch(recipes::isComputed);
        if (!isLocal) {
            return node.map(child -> move(child, query));
        }
        String name = prefix + "formula" + (found.size() + 1);
        Local local = found.computeIfAbsent(
                node,
                first -> new Local(prefix, new Definition(name, node.text(), true), items, new LinkedHashSet<>()));
        local.queries().add(query.id());
        return new Expression.Item(local.definition().name());
    }

    private static String prefixOf(List<String> items) {
        String first = items.get(0);
        int length = 0;
        boolean inPlaceholder = false;
        for (int end = 1; end < first.length(); end++) {
            char last = first.charAt(end - 1);
            inPlaceholder = last == '{' || (inPlaceholder && last != '}');
            if (!inPlaceholder && SEPARATORS.indexOf(last) >= 0) {
                String start = first.substring(0, end);
                length = items.stream().allMatch(item -> item.startsWith(start)) ? end : length;
            }
        }
        return first.substring(0, length);
    }
}
