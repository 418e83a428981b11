package io.lockwatch.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;

/**
 * Thrift's SASL transport with the mechanism PLAIN: a login, and then frames that each hold one message. It replaces
 * libthrift's, which allocates whatever length a frame claims, so that four bytes could exhaust the heap.
 */
final class SaslFrames {
    private static final int START = 1;
    private static final int OK = 2;
    private static final int BAD = 3;
    private static final int COMPLETE = 5;
    private static final int LOGIN_BYTES = 8 << 10;

    /** The user and password as the client sent them, not yet checked. */
    record Login(String user, String password) {
        @Override
        public String toString() {
            return user;
        }
    }

    private final DataInputStream in;
    private final DataOutputStream out;

    SaslFrames(Socket socket) throws IOException {
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    }

    Login readLogin() throws IOException {
        if (in.readByte() != START) {
            throw new ProtocolException("This is not SASL.");
        }
        String mechanism = new String(read(LOGIN_BYTES), UTF_8);
        int status = in.readByte();
        String[] parts = new String(read(LOGIN_BYTES), UTF_8).split("\0", -1);
        if (!mechanism.equals("PLAIN") || (status != OK && status != COMPLETE) || parts.length != 3) {
            throw refuse("lockwatch takes only SASL PLAIN. Give any user name, and its HTTP token as the password.");
        }
        return new Login(parts[1], parts[2]);
    }

    void accept() throws IOException {
        out.writeByte(COMPLETE);
        write(new byte[0]);
    }

    /** Tells the client why it is not let in. */
    ProtocolException refuse(String reason) throws IOException {
        out.writeByte(BAD);
        write(reason.getBytes(UTF_8));
        return new ProtocolException(reason);
    }

    int readLength() throws IOException {
        int length = in.readInt();
        if (length < 0) {
            throw new ProtocolException("A frame has a negative length.");
        }
        return length;
    }

    byte[] readBytes(int count) throws IOException {
        byte[] bytes = new byte[count];
        in.readFully(bytes);
        return bytes;
    }

    void skip(int count) throws IOException {
        in.skipNBytes(count);
    }

    void write(byte[] frame) throws IOException {
        out.writeInt(frame.length);
        out.write(frame);
        out.flush();
    }

    private byte[] read(int limit) throws IOException {
        int length = readLength();
        if (length > limit) {
            throw new ProtocolException("A login is too long.");
        }
        return readBytes(length);
    }
}
