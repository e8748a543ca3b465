#include <jni.h>
#include <stdio.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)

static jobject call_with_list(JNIEnv *env, jclass cls, jmethodID method, ...) {
    va_list list;
    va_start(list, method);
    jobject result = JNI(CallStaticObjectMethodV, cls, method, list);
    va_end(list);
    return result;
}

JNIEXPORT jobject Java_Calls_threeForms(JNIEnv *env, jclass cls, jboolean z, jbyte b, jchar c, jshort s, jint i,
                                        jlong j, jfloat f, jdouble d, jobject o) {
    jmethodID show = JNI(GetStaticMethodID, cls, "show", "(ZBCSIJFDLjava/lang/Object;)Ljava/lang/String;");
    const jvalue all[] = {{.z = z}, {.b = b}, {.c = c}, {.s = s}, {.i = i}, {.j = j}, {.f = f}, {.d = d}, {.l = o}};
    jobject first = JNI(CallStaticObjectMethod, cls, show, z, b, c, s, i, j, f, d, o);
    jobject forms = JNI(NewObjectArray, 3, JNI(FindClass, "java/lang/String"), first);
    JNI(SetObjectArrayElement, forms, 1, call_with_list(env, cls, show, z, b, c, s, i, j, f, d, o));
    JNI(SetObjectArrayElement, forms, 2, JNI(CallStaticObjectMethodA, cls, show, all));
    return forms;
}

JNIEXPORT jdouble Java_Calls_manyFloats(JNIEnv *env, jclass cls, jfloat a, jdouble b, jfloat c, jdouble d, jfloat e,
                                        jdouble f, jfloat g, jdouble h, jfloat i, jdouble j) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j;
}

JNIEXPORT jlong Java_Calls_manyIntegers(JNIEnv *env, jclass cls, jint a, jlong b, jbyte c, jint d, jlong e, jshort f,
                                        jint g, jlong h, jint i, jlong j, jchar k, jlong l, jint m, jobject n,
                                        jfloat o) {
    const jlong all[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, (*env)->GetStringLength(env, n), (jlong)o};
    jlong sum = 0;
    for (size_t at = 0; at < sizeof all / sizeof *all; at++) sum += (jlong)(at + 1) * all[at];
    return sum;
}

/* These leave more in the result register than their Java type holds. */
JNIEXPORT jint Java_Calls_narrow__Z(void) { return 0x102; }
JNIEXPORT jint Java_Calls_narrow__B(void) { return 0x1ff; }
JNIEXPORT jint Java_Calls_narrow__C(void) { return -1; }
JNIEXPORT jint Java_Calls_narrow__S(void) { return 0x18000; }
JNIEXPORT jint Java_Calls_mangled_1_000e9_00024___3Ljava_lang_String_2(void) { return 7; }

JNIEXPORT jstring Java_Calls_dispatch(JNIEnv *env, jclass cls, jobject receiver) {
    jclass base = JNI(FindClass, "Calls$Base");
    jmethodID twice = JNI(GetMethodID, base, "twice", "(I)I");
    jstring name = JNI(CallObjectMethod, receiver, JNI(GetMethodID, base, "name", "()Ljava/lang/String;"));
    char text[80];
    snprintf(text, sizeof text, "virtual %d, nonvirtual %d, name of %d, instance %d, assignable %d",
             JNI(CallIntMethod, receiver, twice, 3), JNI(CallNonvirtualIntMethod, receiver, base, twice, 3),
             JNI(GetStringLength, name), JNI(IsInstanceOf, receiver, base),
             JNI(IsAssignableFrom, base, JNI(GetObjectClass, receiver)));
    return JNI(NewStringUTF, text);
}

JNIEXPORT jobject Java_Calls_construct(JNIEnv *env, jclass cls, jint i) {
    return JNI(NewObject, cls, JNI(GetMethodID, cls, "<init>", "(I)V"), i);
}

JNIEXPORT jobject Java_Calls_allocate(JNIEnv *env, jclass cls, jclass wanted) { return JNI(AllocObject, wanted); }

JNIEXPORT void Java_Calls_changeFields(JNIEnv *env, jobject self) {
    jclass cls = JNI(GetObjectClass, self);
#define DECREMENT(Type, holder, name, signature, Lookup)             \
    JNI(Set##Type##Field, holder, JNI(Lookup, cls, name, signature), \
        JNI(Get##Type##Field, holder, JNI(Lookup, cls, name, signature)) - 1)
    DECREMENT(Boolean, self, "z", "Z", GetFieldID);
    DECREMENT(Byte, self, "b", "B", GetFieldID);
    DECREMENT(Char, self, "c", "C", GetFieldID);
    DECREMENT(Short, self, "s", "S", GetFieldID);
    DECREMENT(Int, self, "i", "I", GetFieldID);
    DECREMENT(Long, self, "j", "J", GetFieldID);
    DECREMENT(Float, self, "f", "F", GetFieldID);
    DECREMENT(Double, self, "d", "D", GetFieldID);
    DECREMENT(StaticLong, cls, "total", "J", GetStaticFieldID);
    JNI(SetStaticObjectField, cls, JNI(GetStaticFieldID, cls, "text", "Ljava/lang/String;"), JNI(NewStringUTF, "new"));
}

JNIEXPORT jboolean Java_Calls_holdsOwnLock(JNIEnv *env, jobject self) {
    jclass thread = JNI(FindClass, "java/lang/Thread");
    return JNI(CallStaticBooleanMethod, thread, JNI(GetStaticMethodID, thread, "holdsLock", "(Ljava/lang/Object;)Z"),
               self);
}

JNIEXPORT jobject Java_Calls_roundTrip(JNIEnv *env, jclass cls, jobject method) {
    return JNI(ToReflectedMethod, cls, JNI(FromReflectedMethod, method), JNI_FALSE);
}

JNIEXPORT jobject Java_Calls_roundTripField(JNIEnv *env, jclass cls, jobject field) {
    return JNI(ToReflectedField, cls, JNI(FromReflectedField, field), JNI_FALSE);
}

JNIEXPORT jclass Java_Calls_superOf(JNIEnv *env, jclass cls, jclass of) { return JNI(GetSuperclass, of); }

JNIEXPORT jobject Java_Calls_moduleOf(JNIEnv *env, jclass cls, jclass of) { return JNI(GetModule, of); }
