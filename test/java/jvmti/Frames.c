#include "agent.h"

enum { NOTHING, SHOW_LOCALS, CHANGE, NOTIFY, MISUSE };

static int pops_left;

static void print_local(JNIEnv *jni, jint depth, const jvmtiLocalVariableEntry *local) {
    jvalue value;
    printf(" %s=", local->name);
    switch (local->signature[0]) {
    case 'I': MUST(GetLocalInt, NULL, depth, local->slot, &value.i), printf("%d", value.i); break;
    case 'J': MUST(GetLocalLong, NULL, depth, local->slot, &value.j), printf("%ld", value.j); break;
    case 'F': MUST(GetLocalFloat, NULL, depth, local->slot, &value.f), printf("%g", value.f); break;
    case 'D': MUST(GetLocalDouble, NULL, depth, local->slot, &value.d), printf("%g", value.d); break;
    default:
        MUST(GetLocalObject, NULL, depth, local->slot, &value.l);
        const char *type = value.l ? signature_of(JNI(GetObjectClass, value.l)) : "null";
        fputs(strcmp(type, "Ljava/lang/String;") ? type : JNI(GetStringUTFChars, value.l, NULL), stdout);
    }
}

/* Of the two frames below the native's. */
static void print_locals(JNIEnv *jni) {
    jvmtiFrameInfo frames[2];
    jint frame_count, count;
    MUST(GetStackTrace, NULL, 1, 2, frames, &frame_count);
    for (jint i = 0; i < frame_count; i++) {
        jvmtiLocalVariableEntry *locals;
        MUST(GetLocalVariableTable, frames[i].method, &count, &locals);
        printf("%s@%ld:", name_of(frames[i].method), frames[i].location);
        for (const jvmtiLocalVariableEntry *local = locals; local < locals + count; local++)
            if (frames[i].location >= local->start_location &&
                frames[i].location < local->start_location + local->length)
                print_local(jni, i + 1, local);
        puts("");
    }
}

static void misuse(jclass cls) {
    jvalue value;
    SHOW(GetLocalInt, NULL, 0, 0, &value.i);
    SHOW(GetLocalInt, NULL, -1, 0, &value.i);
    SHOW(GetLocalInt, NULL, 99, 0, &value.i);
    SHOW(GetLocalInt, NULL, 1, 99, &value.i);
    SHOW(GetLocalInt, NULL, 1, 4, &value.i);
    SHOW(GetLocalInstance, NULL, 1, &value.l);
    SHOW(GetLocalInstance, NULL, 2, &value.l);
    SHOW(SetLocalObject, NULL, 1, 4, cls);
    SHOW(SetLocalLong, NULL, 1, 4, 1);
    SHOW(NotifyFramePop, NULL, 0);
    MUST(GetCurrentThread, &value.l);
    SHOW(PopFrame, value.l);
    SHOW(ForceEarlyReturnVoid, NULL);
}

JNIEXPORT void Java_Frames_act(JNIEnv *jni, jclass cls, jint action) {
    if (action == CHANGE) {
        MUST(SetLocalLong, NULL, 1, 2, -5);
        MUST(SetLocalObject, NULL, 1, 4, JNI(NewStringUTF, "a longer text"));
        MUST(SetLocalFloat, NULL, 1, 5, 2.25F);
        MUST(SetLocalInt, NULL, 2, 5, 1000);
        MUST(ForceGarbageCollection);
    }
    if (action == SHOW_LOCALS || action == CHANGE) print_locals(jni);
    for (jint depth = 1; action == NOTIFY && depth <= 2; depth++) MUST(NotifyFramePop, NULL, depth);
    if (action == MISUSE) misuse(cls);
}

JNIEXPORT void Java_Frames_popFrame(JNIEnv *jni, jclass cls, jthread thread) {
    SHOW(PopFrame, thread);
    MUST(SuspendThread, thread);
    SHOW(PopFrame, thread);
    MUST(ResumeThread, thread);
}

JNIEXPORT void Java_Frames_returnEarly(JNIEnv *jni, jclass cls, jthread thread, jlong value) {
    MUST(SuspendThread, thread);
    MUST(NotifyFramePop, thread, 0);
    SHOW(ForceEarlyReturnInt, thread, 1);
    SHOW(ForceEarlyReturnLong, thread, value);
    MUST(ResumeThread, thread);
}

JNIEXPORT void Java_Frames_popAtBreakpoint(JNIEnv *jni, jclass cls, jstring name, jint times) {
    const jmethodID method = JNI(GetStaticMethodID, cls, JNI(GetStringUTFChars, name, NULL), "(ID)I");
    jlocation first, last;
    MUST(GetMethodLocation, method, &first, &last);
    MUST(SetBreakpoint, method, last);
    pops_left = times;
}

static void on_breakpoint(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method, jlocation location) {
    printf("breakpoint in %s\n", name_of(method));
    if (pops_left--) MUST(PopFrame, thread);
}

static void on_pop(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method, jboolean has_thrown) {
    printf("%s %s\n", name_of(method), has_thrown ? "throws" : "returns");
}

JNIEXPORT jint Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    start_agent(vm);
    CAPABLE(.can_access_local_variables = 1, .can_generate_frame_pop_events = 1, .can_pop_frame = 1, .can_suspend = 1,
            .can_force_early_return = 1, .can_generate_breakpoint_events = 1);
    CALLBACKS(.FramePop = on_pop, .Breakpoint = on_breakpoint);
    ENABLE(FRAME_POP);
    ENABLE(BREAKPOINT);
    return JNI_OK;
}
