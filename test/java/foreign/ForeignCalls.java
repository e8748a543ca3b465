// releases: 21 25
// javac-21: --enable-preview --release 21
// options-21: --enable-preview
// options: --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.MemoryLayout.*;
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.util.*;

/** Downcalls and upcalls with each kind of argument, and what the API promises around them. */
public class ForeignCalls {
    static final Linker LINKER = Linker.nativeLinker();
    static final Arena ARENA = Arena.ofShared();
    static final StructLayout INTEGERS = structLayout(JAVA_LONG, JAVA_INT, paddingLayout(4));
    static final StructLayout FLOAT_FIRST = structLayout(JAVA_DOUBLE, JAVA_LONG);

    interface Callback { Object call(Object[] arguments) throws Throwable; }

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        MemorySegment address = SymbolLookup.loaderLookup().find(name).or(() -> LINKER.defaultLookup().find(name)).get();
        return LINKER.downcallHandle(address, type, options);
    }

    static MemorySegment pointer(FunctionDescriptor type, Arena arena, Callback callback) throws Exception {
        MethodHandle call = MethodHandles.lookup()
                .findVirtual(Callback.class, "call", MethodType.methodType(Object.class, Object[].class));
        MethodHandle target = call.bindTo(callback).asCollector(Object[].class, type.argumentLayouts().size());
        return LINKER.upcallStub(target.asType(type.toMethodType()), type, arena);
    }

    static MemorySegment patterned(MemoryLayout layout) {
        MemorySegment segment = ARENA.allocate(layout);
        for (int i = 0; i < layout.byteSize(); i++) segment.set(JAVA_BYTE, i, (byte) (17 + 3 * i));
        return segment;
    }

    /** Padding has no defined content. */
    static String show(MemoryLayout layout, Object value) {
        if (!(value instanceof MemorySegment segment)) return value instanceof Character c ? "" + (int) c : "" + value;
        StringBuilder text = new StringBuilder();
        long offset = 0;
        for (MemoryLayout member : ((GroupLayout) layout).memberLayouts()) {
            if (!(member instanceof PaddingLayout))
                text.append(HexFormat.of().formatHex(segment.asSlice(offset, member.byteSize()).toArray(JAVA_BYTE))).append('|');
            if (layout instanceof StructLayout) offset += member.byteSize();
        }
        return text.toString();
    }

    static void roundTrips(String name, MemoryLayout layout, Object value) throws Throwable {
        FunctionDescriptor type = FunctionDescriptor.of(layout, layout);
        MethodHandle echo = function("echo_" + name, type), via = function("via_" + name, type.insertArgumentLayouts(0, ADDRESS));
        MethodHandle boundEcho = layout instanceof GroupLayout ? echo.bindTo(ARENA) : echo;
        MemorySegment callback = pointer(type, ARENA, arguments -> {
            System.out.print(" sees " + show(layout, arguments[0]));
            return boundEcho.invoke(arguments[0]);
        });
        System.out.print(name + " " + show(layout, boundEcho.invoke(value)));
        System.out.println(" gives " + show(layout, (layout instanceof GroupLayout ? via.bindTo(ARENA) : via).invoke(callback, value)));
    }

    static void roundTrips(String name, GroupLayout layout) throws Throwable { roundTrips(name, layout, patterned(layout)); }

    static void types() throws Throwable {
        roundTrips("Flag", JAVA_BOOLEAN, true);
        roundTrips("int8_t", JAVA_BYTE, (byte) 100);
        roundTrips("int16_t", JAVA_SHORT, (short) 9000);
        roundTrips("uint16_t", JAVA_CHAR, 'A');
        roundTrips("int32_t", JAVA_INT, 1234567);
        roundTrips("int64_t", JAVA_LONG, 1L << 40);
        roundTrips("float", JAVA_FLOAT, -1.5f);
        roundTrips("double", JAVA_DOUBLE, Math.PI);
        roundTrips("Tiny", structLayout(JAVA_BYTE, JAVA_BYTE, JAVA_BYTE));
        roundTrips("Integers", INTEGERS);
        roundTrips("Floats", structLayout(JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT));
        roundTrips("FloatFirst", FLOAT_FIRST);
        roundTrips("IntegerFirst", structLayout(JAVA_INT, paddingLayout(4), JAVA_DOUBLE));
        roundTrips("Large", structLayout(JAVA_LONG, JAVA_DOUBLE, sequenceLayout(8, JAVA_SHORT)));
        roundTrips("Either", unionLayout(JAVA_INT, JAVA_FLOAT));
    }

    static void onTheStack() throws Throwable {
        FunctionDescriptor type = FunctionDescriptor.of(JAVA_DOUBLE);
        List<Object> values = new ArrayList<>();
        for (int i = 1; i <= 5; i++) {
            type = type.appendArgumentLayouts(JAVA_INT, JAVA_DOUBLE, JAVA_FLOAT);
            values.addAll(List.of(-i, i + 0.25, i + 0.5f));
        }
        type = type.appendArgumentLayouts(INTEGERS, JAVA_LONG);
        values.addAll(List.of(patterned(INTEGERS), Long.MIN_VALUE));
        values.add(pointer(type, ARENA, arguments -> {
            System.out.println(Arrays.stream(arguments).map(value -> show(INTEGERS, value)).toList());
            return 2.5;
        }));
        System.out.println(function("via_many", type.appendArgumentLayouts(ADDRESS)).invokeWithArguments(values));
    }

    static void variadic() throws Throwable {
        for (int count : new int[] {0, 1, 10}) {
            FunctionDescriptor type = FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT);
            List<Object> values = new ArrayList<>(List.of(count));
            for (int i = 0; i < count; i++) {
                type = type.appendArgumentLayouts(JAVA_LONG, JAVA_DOUBLE);
                values.addAll(List.of(1000L + i, i + 0.125));
            }
            System.out.println("weigh " + function("weigh", type, Linker.Option.firstVariadicArg(1)).invokeWithArguments(values));
        }
    }

    static void errnoAndCritical() throws Throwable {
        Linker.Option errno = Linker.Option.captureCallState("errno");
        MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout());
        Object result = function("fail_with", FunctionDescriptor.of(FLOAT_FIRST, JAVA_INT), errno).invoke(ARENA, state, 42);
        System.out.println(show(FLOAT_FIRST, result) + " errno " + state.get(JAVA_INT, 0));
        result = function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), errno).invoke(state, -1);
        System.out.println(result + " errno " + state.get(JAVA_INT, 0));

        if (Runtime.version().feature() == 21) {
            Linker.Option trivial = (Linker.Option) Linker.Option.class.getMethod("isTrivial").invoke(null);
            System.out.println(function("abs", FunctionDescriptor.of(JAVA_INT, JAVA_INT), trivial).invoke(-3));
            return;
        }
        Linker.Option critical = (Linker.Option) Linker.Option.class.getMethod("critical", boolean.class).invoke(null, true);
        MethodHandle square = function("square_all", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT), critical, errno);
        int[] numbers = {2, 3, 4, 5}, heapState = {0, 0};
        square.invoke(MemorySegment.ofArray(heapState).asSlice(4), MemorySegment.ofArray(numbers).asSlice(4), 2);
        square.invoke(state, state, 1);
        System.out.println(Arrays.toString(numbers) + Arrays.toString(heapState) + state.get(JAVA_INT, 0));
    }

    /** Enough calls to be compiled, with collections while C is on the stack. */
    static void sort() throws Throwable {
        MemorySegment numbers = ARENA.allocate(sequenceLayout(2000, JAVA_INT));
        numbers.copyFrom(MemorySegment.ofArray(new Random(1).ints(2000).toArray()));
        AddressLayout element = ADDRESS.withTargetLayout(JAVA_INT);
        int[] calls = {0};
        MemorySegment compare = pointer(FunctionDescriptor.of(JAVA_INT, element, element), ARENA, pair -> {
            if (calls[0]++ % 8000 == 0) System.gc();
            return Integer.compare(((MemorySegment) pair[0]).get(JAVA_INT, 0), ((MemorySegment) pair[1]).get(JAVA_INT, 0));
        });
        function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS)).invokeExact(numbers, 2000L, 4L, compare);
        MethodHandle abs = function("abs", FunctionDescriptor.of(JAVA_INT, JAVA_INT));
        long hash = 0;
        for (int i = 0; i < 40000; i++) hash = 31 * hash + (int) abs.invokeExact(numbers.getAtIndex(JAVA_INT, i % 2000));
        System.out.println("sorted " + hash);
    }

    static void threadsAndLifetimes() throws Throwable {
        FunctionDescriptor nothing = FunctionDescriptor.ofVoid();
        MethodHandle onOwnThread = function("on_own_thread", FunctionDescriptor.ofVoid(ADDRESS));
        List<Thread> threads = new ArrayList<>();
        Arena arena = Arena.ofShared();
        MemorySegment callback = pointer(nothing, arena, none -> {
            try {
                arena.close();
            } catch (IllegalStateException inUse) {
                threads.add(Thread.currentThread());
            }
            return null;
        });
        onOwnThread.invoke(callback);
        Thread thread = threads.get(0);
        System.out.println("same " + (thread == threads.get(1)) + ", daemon " + thread.isDaemon() + ", alive " + thread.isAlive());
        arena.close();
        for (MemorySegment bad : List.of(callback, MemorySegment.ofArray(new byte[1]))) {
            try {
                onOwnThread.invoke(bad);
            } catch (RuntimeException refused) {
                System.out.println(refused.getClass());
            }
        }
    }

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("ForeignCalls");
        types();
        onTheStack();
        variadic();
        errnoAndCritical();
        sort();
        threadsAndLifetimes();
        System.out.println("An exception in an upcall ends the process.");
        FunctionDescriptor nothing = FunctionDescriptor.ofVoid();
        LINKER.downcallHandle(pointer(nothing, ARENA, none -> { throw new Exception("thrown"); }), nothing).invoke();
        System.out.println("not reached");
    }
}
