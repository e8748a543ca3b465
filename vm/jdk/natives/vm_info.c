/* What the library asks about the VM itself: its options, class archive and run-time image. */
#include "base/text.h"
#include "jimage.h"
#include "options.h"
#include "vm/compiler/target.h"
#include "vm/core/objects/results.h"
#include "vm/core/threads/call.h"
#include "vm/jdk/natives/file_name.h"
#include <jni.h>

NATIVE(vm_properties, "jdk/internal/util/SystemProps$Raw.vmProperties") {
    const int32_t count = (int32_t)vm_options.properties.count;
    const Ref pairs = string_array_new(t, 2 * count);
    for (int32_t i = 0; pairs && i < count; i++) {
        const Property *property = &vm_options.properties.items[i];
        if (!set_made_element(pairs, 2 * i, string_from_platform(t, property->key)) ||
            !set_made_element(pairs, 2 * i + 1, string_from_platform(t, property->value)))
            return false;
    }
    return return_object(result, pairs);
}

NATIVE(vm_runtime_arguments, "jdk/internal/misc/VM.getRuntimeArguments") {
    const int32_t count = (int32_t)vm_options.vm_arguments.count;
    const Ref arguments = string_array_new(t, count);
    for (int32_t i = 0; arguments && i < count; i++)
        if (!set_made_element(arguments, i, string_from_platform(t, vm_options.vm_arguments.items[i]))) return false;
    return return_object(result, arguments);
}
NATIVE_ALIAS(vm_runtime_arguments, "sun/management/VMManagementImpl.getVmArguments0");

static bool put_property(Thread *t, Ref properties, const char *key, const char *value) {
    const Ref key_string = string_new(t, key);
    const Ref value_string = key_string ? string_from_platform(t, value) : 0;
    return value_string && call_virtual(t,
                                        KNOWN_METHOD(t, "java/util/Properties", "setProperty",
                                                     "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Object;"),
                                        ARGS({.ref = properties}, {.ref = key_string}, {.ref = value_string}), NULL);
}

NATIVE(init_agent_properties, "jdk/internal/vm/VMSupport.initAgentProperties") {
    const Ref properties = args[0].ref;
    const char *command = options_property("sun.java.command");
    char *arguments = text_join(vm_options.vm_arguments.items, vm_options.vm_arguments.count);
    const bool filled = put_property(t, properties, "sun.java.command", command ? command : "") &&
                        put_property(t, properties, "sun.jvm.flags", "") &&
                        put_property(t, properties, "sun.jvm.args", arguments);
    free(arguments);
    return filled && return_object(result, properties);
}

NATIVE(vm_temporary_directory, "jdk/internal/vm/VMSupport.getVMTemporaryDirectory") {
    return return_object(result, string_new(t, "/tmp"));
}

NATIVE(is_preview_enabled, "jdk/internal/misc/PreviewFeatures.isPreviewEnabled") {
    result->i = vm_options.enable_preview;
    return true;
}

NATIVE(vector_cpu_features, "jdk/internal/vm/vector/VectorSupport.getCPUFeatures") {
    return return_object(result, string_new(t, ""));
}

/* -1 says that the compiler has no vector instructions, and the Vector API then prefers its smallest shape. */
NATIVE(vector_max_lane_count, "jdk/internal/vm/vector/VectorSupport.getMaxLaneCount") {
    if (!args[0].ref) return throw_null_pointer(t);
    const uint32_t size = vm_options.mode == MODE_INTERPRET ? 0 : target_api_vector_size();
    const Class *lane = mirror_class(args[0].ref);
    result->i = size && class_is_primitive(lane) ? (int32_t)(size / type_size(lane->primitive_type)) : -1;
    return true;
}

/* HotSpot's class archive is never in use: every answer is false, zero or nothing. */
NATIVE_ALIAS(native_nothing, "jdk/internal/misc/CDS.getCDSConfigStatus");
NATIVE_ALIAS(native_nothing, "jdk/internal/misc/CDS.isDumpingClassList0");
NATIVE_ALIAS(native_nothing, "jdk/internal/misc/CDS.isDumpingArchive0");
NATIVE_ALIAS(native_nothing, "jdk/internal/misc/CDS.isSharingEnabled0");
NATIVE_ALIAS(native_nothing, "jdk/internal/misc/CDS.logLambdaFormInvoker");
NATIVE_ALIAS(native_nothing, "jdk/internal/misc/CDS.initializeFromArchive");
NATIVE_ALIAS(native_nothing, "jdk/internal/misc/CDS.defineArchivedModules");

/* Zero has the library take a seed from the clock. */
NATIVE(salt_seed, "jdk/internal/misc/CDS.getRandomSeedForDumping") {
    result->j = vm_options.fixed_salt;
    return true;
}

/* Its presence makes the library take libjimage as built in, which saves loading it and the C++ runtime. */
JNIEXPORT jint JNI_OnLoad_jimage(JavaVM *vm, void *reserved);
jint JNI_OnLoad_jimage(__attribute__((unused)) JavaVM *vm, __attribute__((unused)) void *reserved) {
    return JNI_VERSION_1_8;
}

/* Null for any image but the VM's own; Java then maps that one itself. */
NATIVE(image_native_map, "jdk/internal/jimage/NativeImageBuffer.getNativeMap") {
    if (!args[0].ref) return throw_null_pointer(t);
    char *asked = file_name_of(args[0].ref), *own = memory_format("%s/lib/modules", vm_options.java_home);
    char *real = realpath(asked, NULL); /* In a home of Thaw's it is a link. */
    const bool is_own = real && strcmp(real, own) == 0;
    free(real);
    free(asked);
    free(own);
    const Bytes image = jimage_bytes();
    return !is_own || return_object(result, direct_buffer_new(t, image.data, (int32_t)image.length));
}
