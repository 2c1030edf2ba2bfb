package io.polyband.cli.gateway;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.timeout.IdleStateHandler;
import io.polyband.config.GatewaySettings;
import io.polyband.input.BadInputException;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/** The gateway's HTTP server. No thread waits for a device, so thousands can keep their connections open. */
final class HttpDoor implements AutoCloseable {
    /** A connection is closed after this long without a reply, however many bytes trickle in. */
    private static final int IDLE_SECONDS = 75;

    private final EventLoopGroup loops =
            new NioEventLoopGroup(Runtime.getRuntime().availableProcessors());
    private final Channel listener;
    private final String scheme;

    HttpDoor(GatewaySettings.Http http, Supplier<HttpConversation> conversations) {
        SSLContext tls = http.tls() == null ? null : http.tls().context();
        scheme = tls == null ? "http" : "https";
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        if (tls != null) {
                            SSLEngine engine = tls.createSSLEngine();
                            engine.setUseClientMode(false);
                            channel.pipeline().addLast(new SslHandler(engine));
                        }
                        channel.pipeline()
                                .addLast(
                                        new HttpServerCodec(),
                                        new IdleStateHandler(0, IDLE_SECONDS, 0),
                                        new HttpServerKeepAliveHandler(),
                                        conversations.get());
                    }
                })
                .bind(http.listen())
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            stopLoops();
            throw new BadInputException("the gateway cannot listen on "
                    + http.listen().getHostString() + ":" + http.listen().getPort() + " ("
                    + bound.cause().getMessage() + "); set gateway.http.listen");
        }
        listener = bound.channel();
    }

    String address() {
        InetSocketAddress bound = (InetSocketAddress) listener.localAddress();
        String host = bound.getAddress().getHostAddress();
        return scheme + "://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + bound.getPort();
    }

    @Override
    public void close() {
        listener.close().awaitUninterruptibly();
        stopLoops();
    }

    private void stopLoops() {
        loops.shutdownGracefully(100, 2_000, TimeUnit.MILLISECONDS).awaitUninterruptibly();
    }
}
