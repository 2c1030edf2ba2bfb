package io.polyband.cli.dashboard;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.polyband.cli.web.WebFiles;
import io.polyband.input.BadInputException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Answers requests: the page's files, the state that the page shows, and the routes for programs. */
final class Routes implements HttpHandler {
    private static final String RESULT = "/api/results/";
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "svg", "image/svg+xml");

    private final Board board;
    private final Access access;
    private final ResultPages pages = new ResultPages();
    private final Map<String, Reply> files = new HashMap<>();

    Routes(Board board, Access access) {
        this.board = board;
        this.access = access;
        for (String name : List.of(
                "index.html",
                "style.css",
                "icon.svg",
                "page.js",
                "queries.js",
                "detail.js",
                "panels.js",
                "plot.js",
                "table.js",
                "format.js")) {
            addFile(name, WebFiles.beside(Routes.class, name));
        }
        addFile("uplot.js", WebFiles.plotScript());
        addFile("uplot.css", WebFiles.plotStyle());
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Reply reply = access.refusal(exchange.getRequestHeaders()).orElseGet(() -> answer(exchange));
            Headers headers = exchange.getResponseHeaders();
            headers.set("Content-Type", reply.type());
            headers.set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'");
            headers.set("X-Content-Type-Options", "nosniff");
            headers.set("Cache-Control", "no-store");
            headers.set("Allow", "GET, HEAD");
            if (reply.status() == HttpURLConnection.HTTP_UNAUTHORIZED) {
                headers.set("WWW-Authenticate", "Basic realm=\"Polyband\", charset=\"UTF-8\"");
            }
            boolean head = exchange.getRequestMethod().equals("HEAD");
            exchange.sendResponseHeaders(reply.status(), head ? -1 : reply.body().length);
            if (!head) {
                exchange.getResponseBody().write(reply.body());
            }
        }
    }

    private void addFile(String name, String text) {
        files.put(
                name.equals("index.html") ? "/" : "/" + name,
                Reply.text(requireNonNull(TYPES.get(name.substring(name.lastIndexOf('.') + 1))), text));
    }

    private Reply answer(HttpExchange exchange) {
        if (!List.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
            return Reply.refusal(HttpURLConnection.HTTP_BAD_METHOD, "The dashboard is read-only.");
        }
        String path = exchange.getRequestURI().getPath();
        String query = exchange.getRequestURI().getRawQuery();
        // While the dashboard is behind the topics, what it holds may have been superseded, so it gives nothing.
        String gap = board.gap();
        if (gap != null && path.startsWith("/api/")) {
            return Reply.refusal(HttpURLConnection.HTTP_UNAVAILABLE, gap);
        }
        try {
            return switch (path) {
                case "/page/state" -> Reply.json(board.state(Selection.parse(query)));
                case "/api/results" -> pages.answer(board.snapshot(), Parameters.parse(query));
                case "/api/items" -> Reply.json(board.items(Parameters.parse(query)));
                case "/metrics" -> Reply.text(Metrics.TYPE, board.metrics());
                case "/healthz" -> health();
                default ->
                    path.startsWith(RESULT)
                            ? latestResult(path.substring(RESULT.length()))
                            : files.getOrDefault(
                                    path,
                                    Reply.refusal(
                                            HttpURLConnection.HTTP_NOT_FOUND,
                                            "Not found. There are /api/results, " + RESULT
                                                    + "ID, /api/items, /metrics and /healthz."));
            };
        } catch (BadInputException e) {
            return Reply.refusal(HttpURLConnection.HTTP_BAD_REQUEST, String.valueOf(e.getMessage()));
        }
    }

    private Reply health() {
        String trouble = board.trouble();
        return Reply.refusal(
                trouble == null ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_UNAVAILABLE,
                Objects.requireNonNullElse(trouble, "The job is reporting."));
    }

    private Reply latestResult(String query) {
        return board.latestRecord(query)
                .map(record -> new Reply(HttpURLConnection.HTTP_OK, Reply.JSON, record))
                .orElseGet(() ->
                        Reply.refusal(HttpURLConnection.HTTP_NOT_FOUND, "The query '" + query + "' has no result."));
    }
}
