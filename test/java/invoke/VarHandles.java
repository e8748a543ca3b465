import java.lang.invoke.*;
import java.nio.*;
import java.util.*;

/** VarHandle accesses whose types suit the handle, those that need converting, and those that fail. */
public class VarHandles {
    static long total;
    static final String CONSTANT = "constant";
    int number;
    byte small;
    boolean flag;
    double fraction;
    CharSequence text;
    final int fixed = 3;

    static void show(String what, Action action) {
        try {
            System.out.println(what + ": " + action.run());
        } catch (Throwable e) {
            System.out.println(what + ": " + (e instanceof NullPointerException ? e.getClass() : e));
        }
    }

    static VarHandle field(String name) throws Exception {
        return MethodHandles.lookup().unreflectVarHandle(VarHandles.class.getDeclaredField(name));
    }

    static List<Object> everyMode(VarHandle h, VarHandles o) {
        List<Object> seen = new ArrayList<>();
        h.set(o, 1); seen.add((int) h.get(o));
        h.setVolatile(o, 2); seen.add((int) h.getVolatile(o));
        h.setRelease(o, 3); seen.add((int) h.getAcquire(o));
        h.setOpaque(o, 4); seen.add((int) h.getOpaque(o));
        seen.add(h.compareAndSet(o, 4, 5)); seen.add(h.compareAndSet(o, 4, 6));
        while (!h.weakCompareAndSet(o, 5, 6)) {}
        while (!h.weakCompareAndSetPlain(o, 6, 7)) {}
        while (!h.weakCompareAndSetAcquire(o, 7, 8)) {}
        while (!h.weakCompareAndSetRelease(o, 8, 9)) {}
        Collections.addAll(seen, (int) h.compareAndExchange(o, 9, 10), (int) h.compareAndExchangeAcquire(o, 0, 1),
            (int) h.compareAndExchangeRelease(o, 10, 11), (int) h.getAndSet(o, 12), (int) h.getAndSetAcquire(o, 13),
            (int) h.getAndSetRelease(o, 14), (int) h.getAndAdd(o, 1), (int) h.getAndAddAcquire(o, 2),
            (int) h.getAndAddRelease(o, 3), (int) h.getAndBitwiseOr(o, 64), (int) h.getAndBitwiseOrAcquire(o, 1),
            (int) h.getAndBitwiseOrRelease(o, 2), (int) h.getAndBitwiseAnd(o, -2),
            (int) h.getAndBitwiseAndAcquire(o, -3), (int) h.getAndBitwiseAndRelease(o, -5),
            (int) h.getAndBitwiseXor(o, 1), (int) h.getAndBitwiseXorAcquire(o, 2),
            (int) h.getAndBitwiseXorRelease(o, 4));
        h.getAndAdd(o, 1000);
        seen.add(o.number);
        return seen;
    }

    static void fields() throws Exception {
        VarHandles o = new VarHandles();
        VarHandle number = field("number"), text = field("text"), totals = field("total");
        show("every mode", () -> everyMode(number, o));
        show("byte", () -> (byte) field("small").getAndAdd(o, (byte) -2) + " " + o.small);
        show("boolean", () -> (boolean) field("flag").getAndBitwiseXor(o, true) + " " + o.flag);
        show("double", () -> (double) field("fraction").getAndAdd(o, .5) + " " + o.fraction);
        show("reference", () -> text.compareAndSet(o, null, "a") + (String) text.getAndSet(o, "b") + o.text);
        totals.getAndAdd(1L << 40);
        show("static", () -> (long) totals.getVolatile() + (String) field("CONSTANT").get());
        show("widened argument", () -> (long) totals.getAndAdd(1) + " " + total);
        show("widened result", () -> (long) number.get(o));
        show("boxed", () -> number.getAndSet(o, (Object) 1));
        show("as a method handle", () -> number.toMethodHandle(VarHandle.AccessMode.GET).invoke(o));
        show("exact", () -> (CharSequence) text.withInvokeExactBehavior().get(o));
        show("inexact", () -> (String) text.withInvokeExactBehavior().get(o));
        show("null handle", () -> (int) ((VarHandle) null).get(o));
        show("null holder", () -> (int) number.get((VarHandles) null));
        show("wrong holder", () -> (int) number.get("holder"));
        show("wrong value", () -> text.compareAndSet(o, null, List.class));
        show("wrong result", () -> (Integer) text.get(o));
        show("wrong arity", () -> (int) number.get());
        show("final", () -> field("fixed").compareAndSet(o, 3, 4));
        show("unsupported", () -> (double) field("fraction").getAndBitwiseOr(o, 1.0));
    }

    static void arrays() {
        VarHandle texts = MethodHandles.arrayElementVarHandle(CharSequence[].class);
        VarHandle bytes = MethodHandles.arrayElementVarHandle(byte[].class);
        VarHandle longs = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
        VarHandle chars = MethodHandles.byteArrayViewVarHandle(char[].class, ByteOrder.LITTLE_ENDIAN);
        VarHandle ints = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
        String[] strings = {"a"};
        byte[] data = new byte[16];
        show("element", () -> (String) texts.getAndSet(strings, 0, "b") + strings[0]);
        show("out of bounds", () -> (String) texts.get(strings, 1));
        show("wrong element", () -> texts.compareAndSet(strings, 0, "b", new StringBuilder()));
        longs.set(data, 1, 0x0102030405060708L);
        bytes.setRelease(data, 0, (byte) -1);
        show("views", () -> Arrays.toString(data) + (int) (char) chars.get(data, 1) + " " + (long) longs.get(data, 0));
        VarHandle exactLongs = longs.withInvokeExactBehavior(), exactBytes = bytes.withInvokeExactBehavior();
        show("exact", () -> (long) exactLongs.get(data, 0) + " " + (byte) exactBytes.get(data, 0));
        show("inexact view", () -> (long) exactLongs.get((Object) data, 0));
        show("inexact array", () -> (byte) exactBytes.get((Object) data, 0));
        show("dropped result", () -> { exactBytes.getAndAdd(data, 0, (byte) 1); return data[0]; });
        show("untyped view", () -> (long) longs.get((Object) data, 0));
        show("past the view", () -> (long) longs.get(data, 9));
        show("misaligned", () -> (long) longs.getVolatile(data, 1));
        show("unsupported in a view", () -> chars.compareAndSet(data, 0, 'a', 'b'));
        ByteBuffer buffer = ByteBuffer.allocateDirect(8);
        show("buffer", () -> (int) ints.getAndAdd(buffer, 4, 258) + " " + buffer.get(6));
        show("read-only", () -> ints.compareAndSet(buffer.asReadOnlyBuffer(), 0, 0, 1));
    }

    public static void main(String[] args) throws Exception {
        fields();
        arrays();
    }
}
