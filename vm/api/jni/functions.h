/* Every function of the JNI table, listed once. The slot `Name` is filled by jni_Name, whose type is the slot's.
 * Each user of the list defines JNI_FUNCTION first. */
#pragma once
#include "vm/api/jni/env.h"

/* clang-format off */
#define JNI_THREE_FORMS(name) JNI_FUNCTION(name) JNI_FUNCTION(name##V) JNI_FUNCTION(name##A)
#define JNI_CALL_FUNCTIONS(type, keyword, Type, ...) \
    JNI_THREE_FORMS(Call##Type##Method) JNI_THREE_FORMS(CallNonvirtual##Type##Method) \
    JNI_THREE_FORMS(CallStatic##Type##Method)
#define JNI_FIELD_FUNCTIONS(type, keyword, Type, ...) \
    JNI_FUNCTION(Get##Type##Field) JNI_FUNCTION(Set##Type##Field) \
    JNI_FUNCTION(GetStatic##Type##Field) JNI_FUNCTION(SetStatic##Type##Field)
#define JNI_ARRAY_FUNCTIONS(type, keyword, Type, ...) \
    JNI_FUNCTION(New##Type##Array) JNI_FUNCTION(Get##Type##ArrayElements) JNI_FUNCTION(Release##Type##ArrayElements) \
    JNI_FUNCTION(Get##Type##ArrayRegion) JNI_FUNCTION(Set##Type##ArrayRegion)

#define JNI_FUNCTIONS \
    FIELD_TYPES(JNI_CALL_FUNCTIONS) JNI_CALL_FUNCTIONS(TYPE_VOID, void, Void) FIELD_TYPES(JNI_FIELD_FUNCTIONS) \
    PRIMITIVE_TYPES(JNI_ARRAY_FUNCTIONS) JNI_FUNCTION(GetVersion) JNI_FUNCTION(DefineClass) JNI_FUNCTION(FindClass) \
    JNI_FUNCTION(FromReflectedMethod) JNI_FUNCTION(FromReflectedField) JNI_FUNCTION(ToReflectedMethod) \
    JNI_FUNCTION(GetSuperclass) JNI_FUNCTION(IsAssignableFrom) JNI_FUNCTION(ToReflectedField) JNI_FUNCTION(Throw) \
    JNI_FUNCTION(ThrowNew) JNI_FUNCTION(ExceptionOccurred) JNI_FUNCTION(ExceptionDescribe) \
    JNI_FUNCTION(ExceptionClear) JNI_FUNCTION(FatalError) JNI_FUNCTION(PushLocalFrame) JNI_FUNCTION(PopLocalFrame) \
    JNI_FUNCTION(NewGlobalRef) JNI_FUNCTION(DeleteGlobalRef) JNI_FUNCTION(DeleteLocalRef) JNI_FUNCTION(IsSameObject) \
    JNI_FUNCTION(NewLocalRef) JNI_FUNCTION(EnsureLocalCapacity) JNI_FUNCTION(AllocObject) JNI_FUNCTION(NewObject) \
    JNI_FUNCTION(NewObjectV) JNI_FUNCTION(NewObjectA) JNI_FUNCTION(GetObjectClass) JNI_FUNCTION(IsInstanceOf) \
    JNI_FUNCTION(GetMethodID) JNI_FUNCTION(GetFieldID) JNI_FUNCTION(GetStaticMethodID) \
    JNI_FUNCTION(GetStaticFieldID) JNI_FUNCTION(NewString) JNI_FUNCTION(GetStringLength) \
    JNI_FUNCTION(GetStringChars) JNI_FUNCTION(ReleaseStringChars) JNI_FUNCTION(NewStringUTF) \
    JNI_FUNCTION(GetStringUTFLength) JNI_FUNCTION(GetStringUTFChars) JNI_FUNCTION(ReleaseStringUTFChars) \
    JNI_FUNCTION(GetArrayLength) JNI_FUNCTION(NewObjectArray) JNI_FUNCTION(GetObjectArrayElement) \
    JNI_FUNCTION(SetObjectArrayElement) JNI_FUNCTION(RegisterNatives) JNI_FUNCTION(UnregisterNatives) \
    JNI_FUNCTION(MonitorEnter) JNI_FUNCTION(MonitorExit) JNI_FUNCTION(GetJavaVM) JNI_FUNCTION(GetStringRegion) \
    JNI_FUNCTION(GetStringUTFRegion) JNI_FUNCTION(GetPrimitiveArrayCritical) \
    JNI_FUNCTION(ReleasePrimitiveArrayCritical) JNI_FUNCTION(GetStringCritical) JNI_FUNCTION(ReleaseStringCritical) \
    JNI_FUNCTION(NewWeakGlobalRef) JNI_FUNCTION(DeleteWeakGlobalRef) JNI_FUNCTION(ExceptionCheck) \
    JNI_FUNCTION(NewDirectByteBuffer) JNI_FUNCTION(GetDirectBufferAddress) JNI_FUNCTION(GetDirectBufferCapacity) \
    JNI_FUNCTION(GetObjectRefType) JNI_FUNCTION(GetModule)
/* clang-format on */

#define JNI_FUNCTION(name) __attribute__((visibility("hidden"))) __typeof__(*((JNIEnv)0)->name) jni_##name;
JNI_FUNCTIONS
#undef JNI_FUNCTION

/* These follow GetModule in this order, but the jni.h of an older JDK lacks them. */
jboolean jni_IsVirtualThread(JNIEnv *env, jobject thread);
jlong jni_GetStringUTFLengthAsLong(JNIEnv *env, jstring string);
