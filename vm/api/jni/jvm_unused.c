/* The JVM_* functions that the JDK's libraries import only to forward a Java native to, or that serve the old verifier.
 * The VM binds those natives by name, so these exist to let the libraries load. One that is reached all the same stands
 * for a native that the VM lacks, and says so. */
#include "vm/api/jni/env.h"

/* clang-format off */
#define UNUSED_JVM_FUNCTIONS(X) \
    X(AddModuleExports) X(AddModuleExportsToAll) X(AddModuleExportsToAllUnnamed) X(AddReadsModule) X(AreNestMates) \
    X(ArrayCopy) X(AssertionStatusDirectives) X(BeforeHalt) X(CallStackWalk) X(ConstantPoolGetClassAt) \
    X(ConstantPoolGetClassAtIfLoaded) X(ConstantPoolGetClassRefIndexAt) X(ConstantPoolGetDoubleAt) \
    X(ConstantPoolGetFieldAt) X(ConstantPoolGetFieldAtIfLoaded) X(ConstantPoolGetFloatAt) X(ConstantPoolGetIntAt) \
    X(ConstantPoolGetLongAt) X(ConstantPoolGetMemberRefInfoAt) X(ConstantPoolGetMethodAt) \
    X(ConstantPoolGetMethodAtIfLoaded) X(ConstantPoolGetNameAndTypeRefIndexAt) X(ConstantPoolGetNameAndTypeRefInfoAt) \
    X(ConstantPoolGetSize) X(ConstantPoolGetStringAt) X(ConstantPoolGetTagAt) X(ConstantPoolGetUTF8At) \
    X(CreateThreadSnapshot) X(CurrentCarrierThread) X(CurrentThread) X(DefineArchivedModules) X(DefineClassWithSource) \
    X(DefineModule) X(DesiredAssertionStatus) X(DumpClassListToFile) X(DumpDynamicArchive) X(DumpThreads) \
    X(EnsureMaterializedForStackWalk_func) X(ExpandStackFrameInfo) X(FillInStackTrace) X(FindClassFromCaller) \
    X(FindClassFromClass) X(FindLoadedClass) X(FindPrimitiveClass) X(FindScopedValueBindings) X(FindSignal) \
    X(FreeMemory) X(GC) X(GetAllThreads) X(GetAndClearReferencePendingList) X(GetArrayElement) X(GetArrayLength) \
    X(GetCDSConfigStatus) X(GetCPClassNameUTF) X(GetCPFieldClassNameUTF) X(GetCPFieldModifiers) \
    X(GetCPFieldSignatureUTF) X(GetCPMethodClassNameUTF) X(GetCPMethodModifiers) X(GetCPMethodNameUTF) \
    X(GetCPMethodSignatureUTF) X(GetCallerClass) X(GetClassAccessFlags) X(GetClassAnnotations) \
    X(GetClassCPEntriesCount) X(GetClassCPTypes) X(GetClassConstantPool) X(GetClassContext) \
    X(GetClassDeclaredConstructors) X(GetClassDeclaredFields) X(GetClassDeclaredMethods) X(GetClassFieldsCount) \
    X(GetClassFileVersion) X(GetClassInterfaces) X(GetClassMethodsCount) X(GetClassModifiers) X(GetClassNameUTF) \
    X(GetClassSignature) X(GetClassSigners) X(GetClassTypeAnnotations) X(GetDeclaredClasses) X(GetDeclaringClass) \
    X(GetEnclosingMethodInfo) X(GetExtendedNPEMessage) X(GetFieldIxModifiers) X(GetFieldTypeAnnotations) \
    X(GetInheritedAccessControlContext) X(GetMethodIxArgsSize) X(GetMethodIxByteCode) X(GetMethodIxByteCodeLength) \
    X(GetMethodIxExceptionIndexes) X(GetMethodIxExceptionTableEntry) X(GetMethodIxExceptionTableLength) \
    X(GetMethodIxExceptionsCount) X(GetMethodIxLocalsCount) X(GetMethodIxMaxStack) X(GetMethodIxModifiers) \
    X(GetMethodIxNameUTF) X(GetMethodIxSignatureUTF) X(GetMethodParameters) X(GetMethodTypeAnnotations) \
    X(GetNanoTimeAdjustment) X(GetNestHost) X(GetNestMembers) X(GetNextThreadIdOffset) X(GetPermittedSubclasses) \
    X(GetPrimitiveArrayElement) X(GetProperties) X(GetProtectionDomain) X(GetRandomSeedForDumping) \
    X(GetRecordComponents) X(GetSimpleBinaryName) X(GetStackAccessControlContext) X(GetStackTrace) X(GetSystemPackage) \
    X(GetSystemPackages) X(GetTemporaryDirectory) X(GetVmArguments) X(Halt) X(HasReferencePendingList) X(HoldsLock) \
    X(IHashCode) X(InitAgentProperties) X(InitClassName) X(InitStackTraceElement) X(InitStackTraceElementArray) \
    X(InitializeFromArchive) X(InternString) X(Interrupt) X(InvokeMethod) X(IsArrayClass) X(IsCDSDumpingEnabled) \
    X(IsConstructorIx) X(IsContinuationsSupported) X(IsDumpingClassList) X(IsFinalizationEnabled) \
    X(IsForeignLinkerSupported) X(IsHiddenClass) X(IsInterface) X(IsPreviewEnabled) X(IsPrimitiveClass) X(IsRecord) \
    X(IsSameClassPackage) X(IsSharingEnabled) X(IsVMGeneratedMethodIx) X(LatestUserDefinedLoader) X(LoadZipLibrary) \
    X(LogLambdaFormInvoker) X(LookupDefineClass) X(LookupLambdaProxyClassFromArchive) X(MaxMemory) \
    X(MaxObjectInspectionAge) X(MoreStackWalk) X(NeedsClassInitBarrierForCDS) X(NewArray) \
    X(NewInstanceFromConstructor) X(NewMultiArray) X(PhantomReferenceRefersTo) \
    X(RaiseSignal) X(ReferenceClear) X(ReferenceRefersTo) X(RegisterContinuationMethods) \
    X(RegisterLambdaProxyClassForArchiving) X(RegisterSignal) X(ReleaseUTF) X(ReportFinalizationComplete) \
    X(ResumeThread) X(ScopedValueCache) X(SetArrayElement) X(SetBootLoaderUnnamedModule) X(SetClassSigners) \
    X(SetCurrentThread) X(SetNativeThreadName) X(SetPrimitiveArrayElement) X(SetScopedValueCache) \
    X(SetStackWalkContinuation) X(SetThreadPriority) X(Sleep) X(SleepNanos) X(StartThread) X(StopThread) \
    X(SuspendThread) X(TakeVirtualThreadListToUnblock) X(TotalMemory) X(VirtualThreadDisableSuspend) \
    X(VirtualThreadEnd) X(VirtualThreadHideFrames) X(VirtualThreadMount) X(VirtualThreadPinnedEvent) \
    X(VirtualThreadStart) X(VirtualThreadUnmount) X(WaitForReferencePendingList) X(Yield)
/* clang-format on */

static void *refuse(const char *name) {
    JNI_ENTER(jni_env(thread_current()));
    throw_new(t, EXC_UNSATISFIED_LINK, "Thaw does not implement JVM_%s", name);
    return NULL;
}

#define DEFINE_REFUSAL(name)          \
    JNIEXPORT void *JVM_##name(void); \
    void *JVM_##name(void) { return refuse(#name); }
UNUSED_JVM_FUNCTIONS(DEFINE_REFUSAL)
