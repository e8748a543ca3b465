#include "agent.h"

static jmethodID remembered;

JNIEXPORT jint Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    start_agent(vm);
    CAPABLE(.can_get_source_file_name = 1, .can_get_source_debug_extension = 1, .can_get_synthetic_attribute = 1,
            .can_get_constant_pool = 1, .can_get_bytecodes = 1, .can_get_line_numbers = 1,
            .can_maintain_original_method_order = 1, .can_access_local_variables = 1);
    return JNI_OK;
}

static const char *or_none(const char *text) { return text ? text : "-"; }

static int succeeds(const char *what, jvmtiError error) {
    if (error) printf("    %s: %s\n", what, error_name(error));
    return !error;
}

static unsigned checksum(const unsigned char *bytes, jint count) {
    unsigned sum = 0;
    while (count--) sum = sum * 31 + *bytes++;
    return sum;
}

static void describe_code(jmethodID method) {
    jint count, size;
    jlocation start, end;
    unsigned char *code;
    jvmtiLineNumberEntry *lines;
    jvmtiLocalVariableEntry *variables;
    if (succeeds("sizes", TI(GetMaxLocals, method, &count) ?: TI(GetArgumentsSize, method, &size)))
        printf("    %d locals, %d of them arguments\n", count, size);
    if (succeeds("code", TI(GetMethodLocation, method, &start, &end) ?: TI(GetBytecodes, method, &count, &code)))
        printf("    from %ld to %ld, checksum %x\n", start, end, checksum(code, count));
    if (succeeds("lines", TI(GetLineNumberTable, method, &count, &lines)))
        for (int i = 0; i < count; i++) printf("    line %d at %ld\n", lines[i].line_number, lines[i].start_location);
    if (succeeds("variables", TI(GetLocalVariableTable, method, &count, &variables)))
        for (const jvmtiLocalVariableEntry *v = variables; v < variables + count; v++)
            printf("    %s %s %s in %d at %ld+%d\n", v->name, v->signature, or_none(v->generic_signature), v->slot,
                   v->start_location, v->length);
}

static void describe_members(JNIEnv *jni, jclass cls) {
    jint count, modifiers;
    jfieldID *fields;
    jmethodID *methods;
    char *name, *type, *generic;
    jboolean is_synthetic, is_native;
    jclass owner;
    if (!succeeds("fields", TI(GetClassFields, cls, &count, &fields))) count = 0;
    for (int i = 0; i < count; i++) {
        MUST(GetFieldName, cls, fields[i], &name, &type, &generic);
        MUST(GetFieldModifiers, cls, fields[i], &modifiers);
        MUST(IsFieldSynthetic, cls, fields[i], &is_synthetic);
        MUST(GetFieldDeclaringClass, cls, fields[i], &owner);
        printf("  %s.%s %s %s %x %d\n", signature_of(owner), name, type, or_none(generic), modifiers & 0xff,
               is_synthetic);
        /* A constant has its value though nothing has initialized the class. */
        if (!strcmp(name, "SIDES")) printf("    is %d\n", JNI(GetStaticIntField, cls, fields[i]));
        if (!strcmp(name, "NAME")) {
            const jstring text = JNI(GetStaticObjectField, cls, fields[i]);
            printf("    is %s\n", text ? JNI(GetStringUTFChars, text, NULL) : "null");
        }
    }
    if (!succeeds("methods", TI(GetClassMethods, cls, &count, &methods))) count = 0;
    for (int i = 0; i < count; i++) {
        MUST(GetMethodName, methods[i], &name, &type, &generic);
        MUST(GetMethodModifiers, methods[i], &modifiers);
        MUST(IsMethodSynthetic, methods[i], &is_synthetic);
        MUST(IsMethodNative, methods[i], &is_native);
        MUST(GetMethodDeclaringClass, methods[i], &owner);
        printf("  %s.%s%s %s %x %d %d\n", signature_of(owner), name, type, or_none(generic), modifiers, is_synthetic,
               is_native);
        describe_code(methods[i]);
    }
}

JNIEXPORT void Java_Introspection_describe(JNIEnv *jni, jclass unused, jclass cls) {
    char *text, *generic;
    jint status, modifiers, minor, major, count, size;
    jboolean is_array, is_interface;
    jobject loader;
    jclass *interfaces;
    unsigned char *pool;
    MUST(GetClassSignature, cls, &text, &generic);
    MUST(GetClassStatus, cls, &status);
    MUST(GetClassModifiers, cls, &modifiers);
    MUST(IsArrayClass, cls, &is_array);
    MUST(IsInterface, cls, &is_interface);
    MUST(GetClassLoader, cls, &loader);
    printf("%s %s status %x modifiers %x array %d interface %d loader %d\n", text, or_none(generic), status, modifiers,
           is_array, is_interface, loader != NULL);
    if (succeeds("source", TI(GetSourceFileName, cls, &text))) printf("  from %s\n", text);
    succeeds("extension", TI(GetSourceDebugExtension, cls, &text));
    if (succeeds("version", TI(GetClassVersionNumbers, cls, &minor, &major))) printf("  version %d.%d\n", major, minor);
    if (succeeds("pool", TI(GetConstantPool, cls, &count, &size, &pool)))
        printf("  %d constants in %d bytes, checksum %x\n", count, size, checksum(pool, size));
    if (succeeds("interfaces", TI(GetImplementedInterfaces, cls, &count, &interfaces)))
        for (int i = 0; i < count; i++) printf("  implements %s\n", signature_of(interfaces[i]));
    describe_members(jni, cls);
}

JNIEXPORT jstring Java_Introspection_signature(JNIEnv *jni, jclass unused, jclass cls) {
    return JNI(NewStringUTF, signature_of(cls));
}

JNIEXPORT void Java_Introspection_misuse(JNIEnv *jni, jclass cls, jobject no_class) {
    jint number;
    jlong size;
    SHOW(GetClassStatus, no_class, &number);
    SHOW(GetClassStatus, NULL, &number);
    SHOW(GetClassStatus, cls, NULL);
    SHOW(GetMethodModifiers, NULL, &number);
    SHOW(GetFieldModifiers, cls, NULL, &number);
    SHOW(GetObjectSize, NULL, &size);
    SHOW(GetObjectHashCode, NULL, &number);
    /* HotSpot finds null behind each of these. */
    static void *stray[2];
    void *on_stack = NULL;
    SHOW(GetClassStatus, (jclass)stray, &number);
    SHOW(GetClassStatus, (jclass)&on_stack, &number);
    SHOW(GetClassStatus, (jclass)((char *)stray + 1), &number);
    SHOW(GetObjectSize, (jobject)&on_stack, &size);
    SHOW(GetThreadState, (jthread)stray, &number);
    SHOW(GetFieldModifiers, cls, JNI(GetFieldID, JNI(GetObjectClass, no_class), "hash", "I"), &number);
    /* HotSpot lets an agent call free for Deallocate. */
    free(info_of(NULL).name);
}

static jint call_with_list(JNIEnv *jni, jclass cls, jmethodID method, ...) {
    va_list list;
    va_start(list, method);
    const jint result = JNI(CallStaticIntMethodV, cls, method, list);
    va_end(list);
    return result;
}

/* Unlike GetStaticMethodID, GetClassMethods initializes nothing. */
JNIEXPORT jint Java_Introspection_callAnswer(JNIEnv *jni, jclass unused, jclass cls) {
    jint count;
    jmethodID *method;
    MUST(GetClassMethods, cls, &count, &method);
    while (strcmp(name_of(*method), "answer") != 0) method++;
    return call_with_list(jni, cls, *method);
}

JNIEXPORT void Java_Introspection_remember(JNIEnv *jni, jclass unused, jclass cls) {
    remembered = JNI(GetMethodID, cls, "<init>", "()V");
}

JNIEXPORT jstring Java_Introspection_askRemembered(JNIEnv *jni, jclass unused) {
    jclass owner;
    return JNI(NewStringUTF, error_name(TI(GetMethodDeclaringClass, remembered, &owner)));
}

JNIEXPORT jobjectArray Java_Introspection_modules(JNIEnv *jni, jclass unused) {
    jint count;
    jobject *modules;
    MUST(GetAllModules, &count, &modules);
    MUST(ForceGarbageCollection);
    jobjectArray array = JNI(NewObjectArray, count, JNI(FindClass, "java/lang/Module"), NULL);
    for (int i = 0; i < count; i++) {
        JNI(SetObjectArrayElement, array, i, modules[i]);
        JNI(DeleteLocalRef, modules[i]);
    }
    return array;
}

JNIEXPORT jobject Java_Introspection_namedModule(JNIEnv *jni, jclass unused, jobject loader, jstring name) {
    jobject module;
    MUST(GetNamedModule, loader, JNI(GetStringUTFChars, name, NULL), &module);
    return module;
}

JNIEXPORT jstring Java_Introspection_open(JNIEnv *jni, jclass unused, jobject module, jstring name, jobject to) {
    return JNI(NewStringUTF, error_name(TI(AddModuleOpens, module, JNI(GetStringUTFChars, name, NULL), to)));
}
