package io.polyband.cli.dashboard;

import com.sun.net.httpserver.HttpServer;
import io.netty.util.NetUtil;
import io.polyband.cli.shell.LocalBroker;
import io.polyband.config.Config;
import io.polyband.input.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** A running dashboard: its web server, and the thread that follows the job's topics. */
public final class Dashboard implements AutoCloseable {
    /** The port to try when the user names none. */
    static final int DEFAULT_PORT = 8642;

    private static final int THREADS = 16;

    static {
        // The JDK's server would wait without end for a client that never finishes its request, or never reads the
        // reply.
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "20");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "120");
    }

    private final HttpServer server;
    private final ExecutorService handlers = Executors.newFixedThreadPool(THREADS);
    private final Board board;
    private final TopicFeed feed;

    private Dashboard(HttpServer server, Access access, Board board, TopicFeed feed) {
        this.server = server;
        this.board = board;
        this.feed = feed;
        server.createContext("/", new Routes(board, access));
        server.setExecutor(handlers);
        server.start();
        feed.start();
    }

    /**
     * Starts serving at once. The broker and the topics may come later.
     *
     * @param port 0 for any free port; null for {@link #DEFAULT_PORT}, or any if that is taken
     */
    public static Dashboard start(Config config, @Nullable Integer port, Access access) {
        Board board = new Board(config);
        TopicFeed feed = new TopicFeed(config, board);
        try {
            return new Dashboard(bind(access.address(), port), access, board, feed);
        } catch (RuntimeException e) {
            feed.close();
            throw e;
        }
    }

    /** Starts serving on loopback, with no token. */
    public static Dashboard start(Config config, @Nullable Integer port) {
        return start(config, port, Access.LOOPBACK);
    }

    private static HttpServer bind(InetAddress address, @Nullable Integer port) {
        int wanted = port == null ? DEFAULT_PORT : LocalBroker.checkedPort("--port", port);
        try {
            return HttpServer.create(new InetSocketAddress(address, wanted), 0);
        } catch (BindException e) {
            if (port == null) {
                return bind(address, 0);
            }
            throw new BadInputException(
                    "the dashboard cannot use port " + port + " of " + address.getHostAddress() + " (" + e.getMessage()
                            + "); give another with --port or --listen",
                    e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The page's address. */
    public URI address() {
        InetSocketAddress bound = server.getAddress();
        InetAddress host =
                bound.getAddress().isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound.getAddress();
        return URI.create(
                "http://" + NetUtil.toSocketAddressString(NetUtil.toAddressString(host), bound.getPort()) + "/");
    }

    /** Why the dashboard is not up to date with the topics, or null if it is. */
    @Nullable
    String gap() {
        return board.gap();
    }

    @Override
    public void close() {
        server.stop(0);
        handlers.shutdownNow();
        feed.close();
    }
}
