/* Natives of System, Runtime, Shutdown and the floating-point classes. */
#include "base/clock.h"
#include "options.h"
#include "vm/core/dependency.h"
#include "vm/core/objects/copy.h"
#include "vm/core/objects/results.h"
#include "vm/jdk/natives/boot.h"

NATIVE_ALIAS(native_nothing, "java/lang/Class.registerNatives");
NATIVE_ALIAS(native_nothing, "java/lang/ClassLoader.registerNatives");
NATIVE_ALIAS(native_nothing, "java/lang/System.registerNatives");
NATIVE_ALIAS(native_nothing, "java/lang/Thread.registerNatives");
NATIVE_ALIAS(native_nothing, "java/lang/invoke/MethodHandleNatives.registerNatives");
NATIVE_ALIAS(native_nothing, "jdk/internal/misc/ScopedMemoryAccess.registerNatives");
NATIVE_ALIAS(native_nothing, "jdk/internal/misc/Unsafe.registerNatives");
NATIVE_ALIAS(native_nothing, "jdk/internal/misc/VM.initialize");
NATIVE_ALIAS(native_nothing, "jdk/internal/vm/vector/VectorSupport.registerNatives");

NATIVE(system_arraycopy, "java/lang/System.arraycopy") {
    return array_copy(t, args[0].ref, args[1].i, args[2].ref, args[3].i, args[4].i);
}

/* The nanoseconds since a given second of the epoch, or -1 if that is 2^32 seconds away or more. */
NATIVE(vm_nano_time_adjustment, "jdk/internal/misc/VM.getNanoTimeAdjustment") {
    const int64_t now = clock_nanos(CLOCK_REALTIME), limit = (int64_t)1 << 32;
    const int64_t seconds = now / NANOS_PER_SECOND - args[0].j;
    result->j = seconds > -limit && seconds < limit ? seconds * NANOS_PER_SECOND + now % NANOS_PER_SECOND : -1;
    return true;
}

static bool set_stream(Thread *t, const Field *field, Ref stream) {
    ref_store(field_static_address(field), stream);
    field_note_write(t, field);
    return true;
}

NATIVE(system_set_in, "java/lang/System.setIn0") {
    return set_stream(t, KNOWN_FIELD("java/lang/System", "in"), args[0].ref);
}
NATIVE(system_set_out, "java/lang/System.setOut0") {
    return set_stream(t, KNOWN_FIELD("java/lang/System", "out"), args[0].ref);
}
NATIVE(system_set_err, "java/lang/System.setErr0") {
    return set_stream(t, KNOWN_FIELD("java/lang/System", "err"), args[0].ref);
}

NATIVE(same_bits, "java/lang/Float.floatToRawIntBits") {
    *result = args[0];
    return true;
}
NATIVE_ALIAS(same_bits, "java/lang/Float.intBitsToFloat");
NATIVE_ALIAS(same_bits, "java/lang/Double.doubleToRawLongBits");
NATIVE_ALIAS(same_bits, "java/lang/Double.longBitsToDouble");

NATIVE(is_big_endian, "java/lang/StringUTF16.isBigEndian") {
    result->i = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    return true;
}

NATIVE(has_long_compare_and_set, "java/util/concurrent/atomic/AtomicLong.VMSupportsCS8") {
    result->i = __atomic_always_lock_free(sizeof(int64_t), 0);
    return true;
}

NATIVE(runtime_available_processors, "java/lang/Runtime.availableProcessors") {
    result->i = vm_options.processor_count;
    return true;
}

/* Runtime.exit comes here before it runs the shutdown hooks. */
NATIVE(shutdown_before_halt, "java/lang/Shutdown.beforeHalt") {
    boot_end_phase("main");
    return true;
}
NATIVE(shutdown_halt, "java/lang/Shutdown.halt0") { boot_halt(t, args[0].i); }
