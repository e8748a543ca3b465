#!/bin/bash
# Checks which rows of the table of substitutions attach to this JDK, and that a JDK which differs keeps its own code.
list=$(realpath "$(dirname "$0")/substitutions.list")
source "$(dirname "$0")/../runner/cli.sh"

# rows VERDICT OPTION...
rows() { "$THAW" "${@:2}" --add-modules jdk.incubator.vector -verbose:substitutions --version 2>/dev/null | awk -v verdict="$1" '$2 == verdict { print $4 }' | sort; }

rows attached >attached
awk -v release="$release" '!/^#/ && ($1 == release || $2 == release || $3 == release) { print $4 }' "$list" | sort >listed
version=$(sed -n 's/^JAVA_VERSION="\(.*\)"/\1/p' "$jdk/release")
if grep -q "^# Exact for.* $version\( \|$\)" "$list"; then
    expect "the listed rows attach, and no others" diff listed attached
else
    # An update may change any method, which is what the hashes are for. It never changes one in ten.
    comm -23 listed attached | sed "s/^/to be reviewed in $version: /"
    expect "most listed rows attach" test $((10 * $(comm -12 listed attached | wc -l))) -gt $((9 * $(wc -l <listed)))
fi

cat >Patch.java <<'END'
import java.nio.file.*;
import java.util.*;
import org.objectweb.asm.*;

/** Patch FOLDER WORD...: writes each class of java.base with other constant indexes, no lines, and one field more.
 *  The word Class.name also has those methods set the field Witness.name, and Class.-name removes them. */
public class Patch {
    public static void main(String[] args) throws Exception {
        Map<String, Set<String>> changes = new HashMap<>();
        for (String word : List.of(args).subList(1, args.length))
            changes.computeIfAbsent(word.split("\\.")[0], name -> new HashSet<>()).add(word.substring(word.indexOf('.') + 1));
        for (String name : changes.keySet()) {
            Path original = Path.of(java.net.URI.create("jrt:/java.base/" + name + ".class"));
            if (Files.exists(original)) write(args[0], name, patch(Files.readAllBytes(original), changes.get(name)));
        }
        ClassWriter witness = new ClassWriter(0);
        witness.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, "java/lang/Witness", null, "java/lang/Object", null);
        for (String word : args)
            if (word.contains(".")) witness.visitField(Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, word.split("\\.")[1], "Z", null, null);
        write(args[0], "java/lang/Witness", witness.toByteArray());
    }

    static void write(String folder, String name, byte[] bytes) throws Exception {
        Path path = Path.of(folder, name + ".class");
        Files.createDirectories(path.getParent());
        Files.write(path, bytes);
    }

    static byte[] patch(byte[] bytes, Set<String> changes) {
        byte version = bytes[7];
        bytes[7] = Opcodes.V17; // ASM refuses later ones.
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        for (int i = 0; i < 300; i++) writer.newConst(i); // Every ldc becomes an ldc_w.
        writer.visitField(Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC, "unrelated", "I", null, null);
        new ClassReader(bytes).accept(new ClassVisitor(Opcodes.ASM9, writer) {
            public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
                if (changes.contains("-" + name)) return null;
                return new MethodVisitor(Opcodes.ASM9, super.visitMethod(access, name, type, signature, thrown)) {
                    public void visitCode() {
                        if (!changes.contains(name)) return;
                        visitInsn(Opcodes.ICONST_1);
                        visitFieldInsn(Opcodes.PUTSTATIC, "java/lang/Witness", name, "Z");
                    }
                };
            }
        }, ClassReader.SKIP_DEBUG);
        bytes = writer.toByteArray();
        bytes[7] = version;
        return bytes;
    }
}
END
mkdir source
cat >source/Uses.java <<'END'
import java.lang.invoke.*;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/** With an argument, prints the name of each patched method that its step has run. */
public class Uses {
    record Pair(int left, String right) {}
    static Class<?> witness;
    static int count;
    int field;

    static void step(String name, Runnable action) throws Exception {
        Field ran = witness == null ? null : witness.getField(name);
        if (ran != null) ran.setBoolean(null, false);
        action.run();
        if (ran != null && ran.getBoolean(null)) System.out.print(name + " ");
    }

    public static void main(String[] args) throws Exception {
        Pair pair = new Pair(1, "x");
        VarHandle handle = MethodHandles.lookup().findVarHandle(Uses.class, "field", int.class);
        if (args.length > 0) witness = Class.forName("java.lang.Witness");
        step("sin", () -> count += (int) Math.sin(count));
        step("bitCount", () -> count += Long.bitCount(count));
        step("rangeCheck", () -> Arrays.fill(new short[4], 1, 2, (short) 3));
        step("getAndSetLong", () -> new AtomicLong().getAndSet(1));
        step("buildCallSite", () -> ((Runnable) () -> count++).run());
        step("bootstrap", pair::hashCode);
        try {
            count += (int) handle.getAndAdd(new Uses(), 1);
        } catch (UnsupportedOperationException e) {
            System.out.print("unsupported ");
        }
        System.out.println(pair + " " + count);
    }
}
END
asm=/usr/share/java/asm-all.jar
compile -cp $asm -d classes Patch.java source/Uses.java && jar --create --file uses.jar -C classes . || exit
patch() { "$THAW" -cp $asm:classes Patch "$@"; }
result='Pair\[left=1, right=x] 1'

# shellcheck disable=SC2046
patch unrelated $(cut -d . -f 1 attached | uniq) java/lang/StringConcatHelper java/lang/invoke/InnerClassLambdaMetafactory
expect "unrelated edits to the classes cost no row" diff attached <(rows attached --patch-module java.base=unrelated)

# An intrinsic, an expansion, a helper in the class, an access, a helper in another class, a bootstrap, a missing helper.
patch fixed java/lang/Math.sin java/lang/Long.bitCount java/util/Arrays.rangeCheck jdk/internal/misc/Unsafe.getAndSetLong \
    java/lang/invoke/InnerClassLambdaMetafactory.buildCallSite java/lang/runtime/ObjectMethods.bootstrap \
    'java/lang/invoke/VarHandleInts$FieldInstanceReadWrite.-getAndAdd'
for mode in -Xint -Xcomp; do
    check 0 out "sin bitCount rangeCheck getAndSetLong buildCallSite bootstrap unsupported $result" \
        $mode --patch-module java.base=fixed -cp uses.jar Uses witness
done
check 0 out "unknown  0x* java/lang/Math.sin(D)D*attached 0x* java/lang/Math.cos(D)D" \
    --patch-module java.base=fixed -verbose:substitutions --version

# An image in which a helper of concatenation and a step of the loaders' search have other names.
cp -rs "$(realpath "$jdk")" later && rm later/lib/modules
perl -0777 -pe 's/(?<=\x01\x00\x03)mix/mux/g; s/findClassOnClassPath(?=OrNull)/seekClassOnClassPath/g' \
    "$jdk/lib/modules" >later/lib/modules
export JAVA_HOME=later
rows unknown -Xsnapshot:off >unknown
expect "concatenation is left to the library" grep -q StringConcatFactory.makeConcatWithConstants unknown
expect "so is the search for a class" grep -q BuiltinClassLoader.defineClass unknown
check 0 out "$result" -Xsnapshot:write=later.snap -cp uses.jar Uses
check 0 out "$result" -Xsnapshot:restore=later.snap -cp uses.jar Uses
finish
