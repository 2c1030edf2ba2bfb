package io.polyband.benchmark.wire;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;

/** A TCP proxy on loopback that counts what passes. It sees payload, and no TCP or IP header. */
final class Meter implements AutoCloseable {
    static final String HOST = "127.0.0.1";

    private final ServerSocket listener = listen();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final LongAdder up = new LongAdder();
    private final LongAdder down = new LongAdder();
    private final LongAdder bursts = new LongAdder();

    /** What has passed. A burst is what one read of the proxy brought, which is about one packet. */
    record Count(long up, long down, long bursts) {
        long total() {
            return up + down;
        }
    }

    Meter(int target) throws IOException {
        inBackground(() -> {
            while (!listener.isClosed()) {
                Socket device = listener.accept();
                Socket server = new Socket(listener.getInetAddress(), target);
                sockets.addAll(List.of(device, server));
                inBackground(() -> copy(device, server, up));
                inBackground(() -> copy(server, device, down));
            }
        });
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = listen()) {
            return socket.getLocalPort();
        }
    }

    String address() {
        return HOST + ":" + port();
    }

    int port() {
        return listener.getLocalPort();
    }

    Count count() {
        return new Count(up.sum(), down.sum(), bursts.sum());
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private void copy(Socket from, Socket to, LongAdder bytes) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[1 << 16];
            for (int length = from.getInputStream().read(buffer);
                    length >= 0;
                    length = from.getInputStream().read(buffer)) {
                bytes.add(length);
                bursts.increment();
                to.getOutputStream().write(buffer, 0, length);
            }
        }
    }

    private static ServerSocket listen() throws IOException {
        return new ServerSocket(0, 0, InetAddress.getAllByName(HOST)[0]);
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void inBackground(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // One end has left, which ends the connection.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
