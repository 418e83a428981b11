package io.lockwatch.sql.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row's values as text, packed into one array, so that its size in the heap is small and known. */
public final class Row {
    public static final int MAX_BYTES = 256 << 10;

    private static final int NULL = -1;
    private static final int OBJECT_HEADERS = 40;

    private final byte[] packed;

    private Row(byte[] packed) {
        this.packed = packed;
    }

    /** Each value is stored as its {@code toString()}. */
    public static Row of(@Nullable Object... values) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream(256);
        for (Object value : values) {
            byte[] text = value == null ? new byte[0] : value.toString().getBytes(UTF_8);
            checkSize((long) packed.size() + Integer.BYTES + text.length);
            packed.writeBytes(ByteBuffer.allocate(Integer.BYTES)
                    .putInt(value == null ? NULL : text.length)
                    .array());
            packed.writeBytes(text);
        }
        return new Row(packed.toByteArray());
    }

    public static Row read(DataInput in) throws IOException {
        int size = in.readInt();
        checkSize(size);
        byte[] packed = new byte[size];
        in.readFully(packed);
        return new Row(packed);
    }

    public void write(DataOutput out) throws IOException {
        out.writeInt(packed.length);
        out.write(packed);
    }

    public List<@Nullable String> values() {
        List<@Nullable String> values = new ArrayList<>();
        ByteBuffer rest = ByteBuffer.wrap(packed);
        while (rest.hasRemaining()) {
            int size = rest.getInt();
            values.add(size == NULL ? null : new String(packed, rest.position(), size, UTF_8));
            rest.position(rest.position() + Math.max(0, size));
        }
        return values;
    }

    public int heapBytes() {
        return packed.length + OBJECT_HEADERS;
    }

    private static void checkSize(long bytes) {
        if (bytes > MAX_BYTES) {
            throw Refusal.Kind.OVER_LIMIT.because(
                    "A row is larger than " + (MAX_BYTES >> 10) + " KiB. Select fewer or shorter values.");
        }
    }
}
