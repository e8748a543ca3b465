import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;

/** Reads its own heap dump, and finds its objects, statics and stacks there. */
// Reading takes too many allocations to collect so often.
// skip: gc
public class HeapDump {
    static class Parcel {
        boolean fragile = true;
        char zone = 'Ω';
        double weight = 2.5;
    }

    static class Crate extends Parcel {
        static short made = -3;
        long[] codes = {1L << 40, -1};
        Crate[] inner;
    }

    static final int[] SIZES = {0, 0, 8, 0, 1, 2, 4, 8, 1, 2, 4, 8};

    record Field(String name, int type) {}
    record Type(long parent, Map<String, Long> statics, List<Field> fields) {}
    record Instance(long type, int place) {}

    static ByteBuffer in;
    static final Map<Long, String> names = new HashMap<>(), classNames = new HashMap<>();
    static final Map<Long, Type> types = new HashMap<>();
    static final Map<Long, Instance> instances = new HashMap<>();
    static final Map<Long, long[]> wideArrays = new HashMap<>();
    static final Set<Long> onStack = new HashSet<>();
    static final Set<String> ownFrames = new TreeSet<>();

    static void skip(int count) {
        in.position(in.position() + count);
    }

    static long value(int type) {
        return switch (SIZES[type]) {
            case 1 -> in.get();
            case 2 -> in.getShort();
            case 4 -> in.getInt();
            default -> in.getLong();
        };
    }

    static Type readType() {
        skip(4);
        Type type = new Type(in.getLong(), new HashMap<>(), new ArrayList<>());
        skip(5 * 8 + 4 + 2);
        for (int left = in.getChar(); left > 0; left--) type.statics.put(names.get(in.getLong()), value(in.get()));
        for (int left = in.getChar(); left > 0; left--) type.fields.add(new Field(names.get(in.getLong()), in.get()));
        return type;
    }

    static void readArray(long id, boolean ofObjects) {
        skip(4);
        int length = in.getInt(), size = ofObjects ? 8 : SIZES[in.get()];
        if (ofObjects) skip(8);
        if (size == 8 && length == 2) wideArrays.put(id, new long[] {in.getLong(), in.getLong()});
        else skip(length * size);
    }

    static void readEntry() {
        int tag = in.get() & 0xff;
        long id = in.getLong();
        if (tag == 3) onStack.add(id);
        switch (tag) {
        case 0xff, 5, 7 -> {}
        case 1, 2, 3, 8 -> skip(8);
        case 0x20 -> types.put(id, readType());
        case 0x21 -> {
            skip(4);
            instances.put(id, new Instance(in.getLong(), in.position() + 4));
            skip(in.getInt());
        }
        case 0x22, 0x23 -> readArray(id, tag == 0x22);
        default -> throw new IllegalStateException("entry " + tag);
        }
    }

    static void readRecord() {
        int tag = in.get(), length = (int) in.getLong(), end = in.position() + length;
        switch (tag) {
        case 1 -> names.put(in.getLong(), new String(in.array(), in.position(), length - 8));
        case 2 -> classNames.put(in.getLong(in.position() + 4), names.get(in.getLong(in.position() + 16)));
        case 4 -> {
            skip(8);
            String frame = names.get(in.getLong()) + names.get(in.getLong());
            if ("HeapDump.java".equals(names.get(in.getLong()))) ownFrames.add(frame + ":" + in.getInt(end - 4));
        }
        case 0x1c -> {
            while (in.position() < end) readEntry();
            if (in.position() != end) throw new IllegalStateException("an entry runs over its segment");
        }
        }
        in.position(end);
    }

    static Map<String, Long> fieldsOf(long id) {
        Map<String, Long> values = new TreeMap<>();
        in.position(instances.get(id).place);
        for (Type type = types.get(instances.get(id).type); type != null; type = types.get(type.parent))
            for (Field field : type.fields) values.put(field.name, value(field.type));
        return values;
    }

    static class Ticket {}

    static void parkWithTicket() {
        Ticket ticket = new Ticket();
        java.util.concurrent.locks.LockSupport.park();
        System.out.println(ticket);
    }

    public static void main(String[] args) throws Exception {
        if (Runtime.version().feature() >= 25) {
            Thread parked = (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, (Runnable) HeapDump::parkWithTicket);
            while (parked.getState() != Thread.State.WAITING) Thread.sleep(1);
        }
        Crate crate = new Crate();
        crate.inner = new Crate[] {null, crate};
        new Crate();
        HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        bean.dumpHeap("own.hprof", true);
        java.lang.ref.Reference.reachabilityFence(crate);
        try {
            bean.dumpHeap("own.hprof", true);
        } catch (IOException e) {
            System.out.println(e.getMessage().endsWith("File exists"));
        }

        in = ByteBuffer.wrap(Files.readAllBytes(Path.of("own.hprof")));
        Files.delete(Path.of("own.hprof"));
        System.out.println(new String(in.array(), 0, 18) + " " + in.getInt(19));
        for (in.position(31); in.hasRemaining();) readRecord();
        System.out.println(ownFrames + " " + instances.values().stream().allMatch(each -> types.containsKey(each.type)));
        System.out.println(onStack.stream().map(instances::get).anyMatch(each -> each != null && classNames.get(each.type).equals("HeapDump$Ticket")));
        instances.forEach((id, instance) -> {
            if (!classNames.get(instance.type).equals("HeapDump$Crate")) return;
            Map<String, Long> fields = fieldsOf(id);
            System.out.println(Arrays.toString(wideArrays.get(fields.remove("codes"))));
            System.out.println(Arrays.equals(wideArrays.get(fields.remove("inner")), new long[] {0, id}));
            System.out.println(fields + " " + types.get(instance.type).statics.get("made") + " " + onStack.contains(id));
        });
    }
}
