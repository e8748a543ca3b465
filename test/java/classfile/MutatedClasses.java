// javac: -g -parameters
import static org.objectweb.asm.Opcodes.*;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/**
 * Damages valid class files and prints whether each links or which error refuses it. The arguments, for a longer search,
 * are the seed, the mutants for each class, and any word to print the messages too. -Dseeds=FOLDER saves the
 * valid ones for the fuzzer.
 */
public class MutatedClasses {
    /** Uses nothing that a class file of version 49 could not. */
    public static class Plain extends java.util.AbstractList<Object> implements Cloneable {
        static final long LIMIT = 1L << 40;
        protected double total;
        private Object[] items;

        Plain(int size) { this(size > 0 ? new String[size] : new Integer[1][2]); }

        Plain(Object[] items) { this.items = items; }

        public int size() { return modCount + items.length; }

        public Object get(int index) {
            try {
                synchronized (this) { return index < 0 ? super.clone() : items[index]; }
            } catch (CloneNotSupportedException | RuntimeException e) {
                throw new IllegalStateException(index == 0 ? "first" : null, e);
            } finally {
                total += index;
            }
        }

        static long mix(long[] values, float scale, byte[] flags, Comparable<Object> order) {
            long sum = LIMIT;
            for (int i = 0; i < values.length; i++) {
                Number number = flags[i]++ > 0 ? (Number) Long.valueOf(values[i] += 2) : (Number) Float.valueOf(scale);
                switch (order.compareTo(number)) {
                    case 1: case 2: case 3: sum ^= number.longValue(); break;
                    default: sum = (long) (sum * (double) scale);
                }
                switch (i) {
                    case -100: case 1000: return number instanceof Long ? sum : new char[i].length;
                }
            }
            return sum;
        }
    }

    public record Modern<T>(@Deprecated T value, long count) {
        Supplier<String> describe() throws IOException { return () -> value + " " + count + Modern.class; }
    }

    public sealed interface Shape permits Square {
        int SIDES = 4;
        double area();
        default double twice() { return scale(2); }
        private double scale(int factor) { return area() * factor; }
    }

    public static final class Square implements Shape {
        public double area() { return 1; }
    }

    static byte[] bytesOf(Class<?> type) throws IOException {
        try (InputStream in = type.getResourceAsStream(type.getName() + ".class")) {
            return in.readAllBytes();
        }
    }

    static byte[] withVersion(byte[] bytes, int major) {
        byte[] copy = bytes.clone();
        copy[7] = (byte) major;
        return copy;
    }

    /** A try block whose finally clause is a subroutine that calls another. */
    static byte[] withSubroutines() {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V1_4, ACC_PUBLIC, "Subroutines", null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_STATIC, "run", "(Ljava/lang/String;)I", null, null);
        Label start = new Label(), end = new Label(), handler = new Label(), outer = new Label(), inner = new Label();
        code.visitTryCatchBlock(start, end, handler, null);
        code.visitLabel(start);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/String", "length", "()I", false);
        code.visitVarInsn(ISTORE, 1);
        code.visitLabel(end);
        code.visitJumpInsn(JSR, outer);
        code.visitVarInsn(ILOAD, 1);
        code.visitInsn(IRETURN);
        code.visitLabel(handler);
        code.visitVarInsn(ASTORE, 1);
        code.visitJumpInsn(JSR, outer);
        code.visitVarInsn(ALOAD, 1);
        code.visitInsn(ATHROW);
        code.visitLabel(outer);
        code.visitVarInsn(ASTORE, 2);
        code.visitJumpInsn(JSR, inner);
        code.visitVarInsn(RET, 2);
        code.visitLabel(inner);
        code.visitVarInsn(ASTORE, 3);
        code.visitInsn(LCONST_1);
        code.visitVarInsn(LSTORE, 4);
        code.visitVarInsn(RET, 3);
        code.visitMaxs(2, 6);
        return writer.toByteArray();
    }

    static class Loader extends ClassLoader {
        Loader() { super(null); }

        void link(byte[] bytes) throws ClassNotFoundException {
            Class.forName(defineClass(null, bytes, 0, bytes.length).getName(), true, this);
        }
    }

    static String verdict(byte[] bytes, boolean withMessage) {
        try {
            new Loader().link(bytes);
            return "accepted";
        } catch (LinkageError | SecurityException | ClassNotFoundException e) {
            return withMessage ? e.toString().replace('\n', ' ') : e.getClass().getName();
        }
    }

    public static void main(String[] args) throws IOException {
        Random random = new Random(args.length > 0 ? Long.parseLong(args[0]) : 1);
        int count = args.length > 1 ? Integer.parseInt(args[1]) : 300;
        byte[] plain = bytesOf(Plain.class);
        List<byte[]> originals = new ArrayList<>(List.of(plain, withVersion(plain, 50), withVersion(plain, 49)));
        originals.addAll(List.of(bytesOf(Modern.class), bytesOf(Shape.class), withSubroutines()));
        String seeds = System.getProperty("seeds");
        StringBuilder out = new StringBuilder();
        for (byte[] original : originals) {
            if (seeds != null) Files.write(Path.of(seeds, originals.indexOf(original) + ".class"), original);
            out.append("original ").append(verdict(original, true)).append('\n');
            int poolEnd = new ClassReader(withVersion(original, 52)).header;
            for (int i = 0; i < count; i++) {
                int from = random.nextInt(4) == 0 ? 0 : poolEnd; // Most of the pool is text, where little can go wrong.
                int at = from + random.nextInt(original.length - from);
                // A wrong count of interfaces is two faults at once, and either may be reported.
                if (at == poolEnd + 6 || at == poolEnd + 7) continue;
                byte[] mutant = original.clone();
                mutant[at] = (byte) switch (random.nextInt(3)) {
                    case 0 -> random.nextInt(256);
                    case 1 -> original[at] ^ 1 << random.nextInt(8);
                    default -> original[at] + random.nextInt(9) - 4;
                };
                out.append(at).append(':').append(original[at] & 0xff).append('>').append(mutant[at] & 0xff);
                out.append(' ').append(verdict(mutant, args.length > 2)).append('\n');
            }
        }
        System.out.print(out);
    }
}
