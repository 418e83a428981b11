package io.lockwatch.sql;

import io.lockwatch.sql.rows.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.apache.hive.service.rpc.thrift.TCLIService;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.TProcessor;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TMemoryInputTransport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client, on a thread of its own. It always has a deadline, after which the listener closes its socket. */
final class Connection {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
    private static final int LONGEST_LIST = 1_000;

    /** A request that is too long is read to its end up to this size, so that its sender can be sent an error. */
    private static final int LONGEST_SKIPPED = 16 << 20;

    private final Socket socket;
    private final Limits limits;
    private volatile long deadline;
    private volatile boolean loggedIn;

    Connection(Socket socket, Limits limits) {
        this.socket = socket;
        this.limits = limits;
        setDeadlineIn(limits.loginTime());
    }

    /** Returns when the connection has ended, for whatever reason. */
    void serve(Access access, Semaphore loginSlots, Function<String, CliService> serviceFor) {
        try {
            socket.setTcpNoDelay(true);
            // TLS is layered on a plain socket, because a TLS socket cannot be closed while a write is stuck.
            SaslFrames frames = new SaslFrames(
                    access.tls().isPresent()
                            ? access.tls().get().getSocketFactory().createSocket(socket, null, true)
                            : socket);
            SaslFrames.Login login = frames.readLogin();
            if (!access.admits(login.password())) {
                throw frames.refuse("The password is wrong. Use lockwatch's http.token or http.read-token.");
            }
            if (!loginSlots.tryAcquire()) {
                throw frames.refuse(
                        "All " + limits.connections() + " connections are in use. Close one, or try again later.");
            }
            loggedIn = true;
            try (CliService service = serviceFor.apply(login.user())) {
                frames.accept();
                answerAll(frames, new TCLIService.Processor<>(service));
            } finally {
                loginSlots.release();
            }
        } catch (IOException | TException | StackOverflowError e) {
            // Thrift skips unknown fields by recursion, so garbage can overflow the stack. Only the class is logged:
            // thrift's messages can quote a request, with the password in it.
            LOG.debug("A SQL connection has ended with {}", e.getClass().getSimpleName());
        } finally {
            close();
        }
    }

    boolean isLoggedIn() {
        return loggedIn;
    }

    boolean isPastDeadline() {
        return System.nanoTime() - deadline > 0;
    }

    void close() {
        try {
            socket.close();
        } catch (IOException e) {
            LOG.debug("A SQL connection cannot be closed: {}", e.getMessage());
        }
    }

    private void answerAll(SaslFrames frames, TProcessor processor) throws IOException, TException {
        while (true) {
            setDeadlineIn(limits.idleTime());
            int length = frames.readLength();
            if (length > LONGEST_SKIPPED) {
                throw new ProtocolException("A frame is too long.");
            }
            setDeadlineIn(limits.loginTime());
            byte[] request = frames.readBytes(Math.min(length, limits.frameBytes()));
            frames.skip(length - request.length);

            setDeadlineIn(limits.queryTime().plus(limits.loginTime()));
            ByteArrayOutputStream reply = new ByteArrayOutputStream();
            TProtocol in = new TBinaryProtocol(new TMemoryInputTransport(request), request.length, LONGEST_LIST);
            TProtocol out = new TBinaryProtocol(new TIOStreamTransport(reply));
            if (length > request.length) {
                refuseAsTooLong(in.readMessageBegin(), out);
            } else {
                processor.process(in, out);
            }
            frames.write(reply.toByteArray());
        }
    }

    private void refuseAsTooLong(TMessage call, TProtocol out) throws TException {
        out.writeMessageBegin(new TMessage(call.name, TMessageType.EXCEPTION, call.seqid));
        new TApplicationException(
                        TApplicationException.PROTOCOL_ERROR,
                        "The request is larger than " + (limits.frameBytes() >> 10) + " KiB. Shorten the statement.")
                .write(out);
        out.writeMessageEnd();
    }

    private void setDeadlineIn(Duration time) {
        deadline = System.nanoTime() + time.toNanos();
    }
}
