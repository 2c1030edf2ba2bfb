package io.polyband.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.timeout.IdleStateEvent;
import io.polyband.device.AdviceJson;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection's requests. A body is kept only once its device has been admitted. */
@SuppressWarnings(
        "FutureReturnValueIgnored") // A write that fails has closed the connection, and the device tries again.
final class HttpConversation extends SimpleChannelInboundHandler<HttpObject> {
    private static final Logger LOG = LoggerFactory.getLogger(HttpConversation.class);
    private static final String BEARER = "Bearer ";

    /**
     * What all connections share.
     *
     * @param workers on which a message is handed to Kafka, which may have to wait
     */
    record Service(String job, Tokens tokens, int messageBytes, Intake intake, Adviser adviser, Executor workers) {}

    /** A request whose body is on its way. {@code have} is the tag of the advice that its device has. */
    private record Post(String device, String path, List<String> have, ByteArrayOutputStream body) {}

    private final Service service;
    private @Nullable Post post;
    private int owed;
    private CompletableFuture<?> earlierReplies = CompletableFuture.completedFuture(null);

    HttpConversation(Service service) {
        this.service = service;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext connection, HttpObject part) {
        if (part.decoderResult().isFailure()) {
            connection.close();
            return;
        }
        if (part instanceof HttpRequest request) {
            begin(connection, request);
        }
        Post open = post;
        if (open != null && part instanceof HttpContent content) {
            open.body().writeBytes(ByteBufUtil.getBytes(content.content()));
            if (part instanceof LastHttpContent || open.body().size() > service.messageBytes()) {
                post = null;
                reply(
                        connection,
                        CompletableFuture.supplyAsync(() -> answer(open), service.workers())
                                .thenCompose(answer -> answer));
            }
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext connection, Object event) {
        if (event instanceof IdleStateEvent) {
            connection.close();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext connection, Throwable failure) {
        LOG.debug("Closing a device's connection", failure);
        connection.close();
    }

    private void begin(ChannelHandlerContext connection, HttpRequest request) {
        QueryStringDecoder address = new QueryStringDecoder(request.uri());
        String prefix = "/" + service.job() + "/";
        String device = address.path().startsWith(prefix) ? address.path().substring(prefix.length()) : "";
        FullHttpResponse early = earlyReply(request, address.path(), device);
        if (early != null) {
            reply(connection, CompletableFuture.completedFuture(early));
            return;
        }
        post = new Post(
                device,
                address.path(),
                address.parameters().getOrDefault("have", List.of()),
                new ByteArrayOutputStream());
        if (HttpUtil.is100ContinueExpected(request)) {
            connection.writeAndFlush(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
        }
    }

    /** The reply to a request whose body does not matter, or null. */
    private @Nullable FullHttpResponse earlyReply(HttpRequest request, String path, String device) {
        if (path.equals("/") && request.method().equals(HttpMethod.GET)) {
            return text(HttpResponseStatus.OK, "a Polyband gateway");
        }
        if (device.isEmpty()) {
            return text(
                    HttpResponseStatus.NOT_FOUND, "post to /" + service.job() + "/DEVICE; no other job is served here");
        }
        if (!request.method().equals(HttpMethod.POST)) {
            return with(HttpHeaderNames.ALLOW, "POST", text(HttpResponseStatus.METHOD_NOT_ALLOWED, "use POST"));
        }
        if (!service.tokens().areDemanded()) {
            // Any page that the user has open could post to loopback.
            return request.headers().contains(HttpHeaderNames.ORIGIN)
                    ? text(HttpResponseStatus.FORBIDDEN, "a web page may post only to a gateway that demands tokens")
                    : null;
        }
        String shown = request.headers().get(HttpHeaderNames.AUTHORIZATION, "");
        boolean admitted = shown.regionMatches(true, 0, BEARER, 0, BEARER.length())
                && service.tokens()
                        .admits(device, shown.substring(BEARER.length()).strip());
        return admitted
                ? null
                : with(
                        HttpHeaderNames.WWW_AUTHENTICATE,
                        BEARER.strip(),
                        text(
                                HttpResponseStatus.UNAUTHORIZED,
                                "this device's token is needed, as 'Authorization: Bearer TOKEN'"));
    }

    private CompletableFuture<FullHttpResponse> answer(Post done) {
        Intake.Receipt receipt = service.intake()
                .accept(
                        new Intake.Arrival(done.device(), done.body().toByteArray(), done.path(), false),
                        System.currentTimeMillis());
        Refusal refusal = receipt.refusal();
        return receipt.written()
                .thenApplyAsync(written -> refusal == null ? advise(done) : refuse(refusal), service.workers());
    }

    private FullHttpResponse advise(Post done) {
        byte[] advice = AdviceJson.write(service.adviser().adviceFor(done.device()));
        CRC32 sum = new CRC32();
        sum.update(advice);
        String tag = HexFormat.of().toHexDigits((int) sum.getValue());
        return done.have().contains(tag)
                ? new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.NO_CONTENT)
                : with("polyband-tag", tag, body(HttpResponseStatus.OK, "application/json", advice));
    }

    private static FullHttpResponse refuse(Refusal refusal) {
        String reason = String.valueOf(refusal.getMessage());
        return switch (refusal.kind()) {
            case UNREADABLE -> text(HttpResponseStatus.BAD_REQUEST, reason);
            case TOO_LARGE -> text(HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE, reason);
            case TOO_FAST -> with(HttpHeaderNames.RETRY_AFTER, "1", text(HttpResponseStatus.TOO_MANY_REQUESTS, reason));
        };
    }

    /** Replies go out in the order of their requests. Nothing more is read meanwhile, so they cannot pile up. */
    private void reply(ChannelHandlerContext connection, CompletableFuture<FullHttpResponse> response) {
        owed++;
        connection.channel().config().setAutoRead(false);
        earlierReplies = earlierReplies
                .thenCombine(response.exceptionally(HttpConversation::unavailable), (before, next) -> next)
                .thenAcceptAsync(
                        next -> connection
                                .writeAndFlush(next)
                                .addListener(
                                        sent -> connection.channel().config().setAutoRead(--owed == 0)),
                        connection.executor());
    }

    private static FullHttpResponse unavailable(Throwable failure) {
        LOG.debug("Cannot take a message", failure);
        return text(HttpResponseStatus.SERVICE_UNAVAILABLE, "the message could not be written to Kafka; send it again");
    }

    private static FullHttpResponse text(HttpResponseStatus status, String text) {
        return with(
                "x-content-type-options",
                "nosniff",
                body(status, "text/plain; charset=utf-8", (text + "\n").getBytes(UTF_8)));
    }

    private static FullHttpResponse body(HttpResponseStatus status, String type, byte[] body) {
        FullHttpResponse response =
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.wrappedBuffer(body));
        HttpUtil.setContentLength(response, body.length);
        return with(HttpHeaderNames.CONTENT_TYPE, type, response);
    }

    private static FullHttpResponse with(CharSequence header, String value, FullHttpResponse response) {
        response.headers().set(header, value);
        return response;
    }
}
