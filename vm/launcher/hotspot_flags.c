/* HotSpot's -XX flags: the few that Thaw honours, those that it refuses, and the tuning that scripts commonly pass. */
#include "vm/launcher/settings.h"
#include <limits.h>

static const char refused_flags[] = "StartFlightRecording FlightRecorder* EnableJVMCI* UseJVMCI* OnOutOfMemoryError "
                                    "CrashOnOutOfMemoryError Flags VMOptionsFile";

/* They steer collectors, compilers, archives and diagnostics that Thaw does not have. No program's result depends on
 * them. */
static const char harmless_flags[] =
    "UseG1GC UseSerialGC UseParallelGC UseZGC UseShenandoahGC UseEpsilonGC G1* Shenandoah* ZUncommit* ZCollection* "
    "ParallelGCThreads ConcGCThreads ParallelRefProcEnabled MaxGCPauseMillis GCTimeRatio GCTimeLimit GCHeapFreeLimit "
    "UseGCOverheadLimit InitiatingHeapOccupancyPercent NewSize MaxNewSize NewRatio SurvivorRatio TargetSurvivorRatio "
    "MaxTenuringThreshold MinHeapFreeRatio MaxHeapFreeRatio MinHeapSize SoftMaxHeapSize InitialRAMPercentage "
    "MinRAMPercentage AdaptiveSizePolicyWeight UseAdaptiveSizePolicy AlwaysPreTouch "
    "ExplicitGCInvokesConcurrent ScavengeBeforeFullGC SoftRefLRUPolicyMSPerMB UseStringDeduplication UseTLAB "
    "ResizeTLAB TLABSize UseNUMA UseLargePages UseTransparentHugePages UseCompressedOops UseCompressedClassPointers "
    "MetaspaceSize CompressedClassSpaceSize ClassUnloading* StringTableSize "
    "Tier* CICompilerCount* CompileThreshold* CompileCommand* BackgroundCompilation ReservedCodeCacheSize "
    "InitialCodeCacheSize UseCodeCacheFlushing SegmentedCodeCache MaxInline* FreqInlineSize Inline* DoEscapeAnalysis "
    "OptimizeStringConcat UseBiasedLocking AutoBoxCacheMax OmitStackTraceInFastThrow UseAVX UseSSE "
    "SharedArchiveFile SharedClassListFile ArchiveClassesAtExit AutoCreateSharedArchive UseSharedSpaces "
    "VerifySharedSpaces BytecodeVerification* UnlockExperimentalVMOptions UnlockDiagnosticVMOptions UsePerfData "
    "PerfDisableSharedMem DisableAttachMechanism HeapDumpOnOutOfMemoryError HeapDumpPath ErrorFile OnError "
    "CreateCoredumpOnCrash NativeMemoryTracking ShowCodeDetailsInExceptionMessages MaxJavaStackTraceDepth "
    "DisplayVMOutputTo* PrintGC* PrintWarnings PrintCommandLineFlags PreserveFramePointer DebugNonSafepoints "
    "UseThreadPriorities ThreadPriorityPolicy MaxFDLimit AOT* ZGenerational UseCompactObjectHeaders "
    "EnableDynamicAgentLoading TrimNativeHeapInterval UseDynamicNumberOf* AlwaysActAsServerClassMachine "
    "MinMetaspaceFreeRatio MaxMetaspaceFreeRatio UseCountedLoopSafepoints UseLoopPredicate";

static bool set_percent(double *percent, const char *text) {
    char *rest;
    *percent = strtod(text, &rest);
    return rest != text && !*rest && *percent > 0 && *percent <= 100;
}

static bool set_processor_count(const char *text) {
    size_t count = 0;
    if (strcmp(text, "-1") && (!parse_size(text, &count) || count > INT_MAX)) return false;
    vm_options.processor_count = (int)count;
    return true;
}

static bool set_direct_memory(const char *text) {
    size_t size;
    if (!parse_size(text, &size)) return false;
    settings_set_property("sun.nio.MaxDirectMemorySize", memory_format("%zu", size));
    return true;
}

static bool set_stack_kilobytes(const char *text) {
    size_t kilobytes;
    return parse_size(text, &kilobytes) && !__builtin_mul_overflow(kilobytes, 1024, &vm_options.stack_size) &&
           stack_size_is_valid(vm_options.stack_size);
}

/* `sign` is the one that sets `on`. */
static bool set_switch(bool *on, const char *value, const char *sign) {
    *on = !strcmp(value, sign);
    return word_matches("+ -", value);
}

/* False if `value` does not suit the flag. It is "+" or "-" for a switch. */
static bool apply_flag(Settings *settings, const char *name, const char *value, const char *option) {
    if (!strcmp(name, "MaxHeapSize")) return parse_size(value, &vm_options.max_heap);
    if (!strcmp(name, "InitialHeapSize")) return parse_size(value, &vm_options.initial_heap);
    if (!strcmp(name, "MaxMetaspaceSize")) return parse_size(value, &vm_options.max_class_space);
    if (!strcmp(name, "ThreadStackSize")) return set_stack_kilobytes(value);
    if (!strcmp(name, "MaxRAM")) return parse_size(value, &settings->max_ram);
    if (!strcmp(name, "MaxRAMPercentage")) return set_percent(&settings->max_ram_percent, value);
    if (!strcmp(name, "ActiveProcessorCount")) return set_processor_count(value);
    if (!strcmp(name, "MaxDirectMemorySize")) return set_direct_memory(value);
    if (!strcmp(name, "UseContainerSupport")) return set_switch(&settings->ignore_cgroups, value, "-");
    if (!strcmp(name, "DisableExplicitGC")) return set_switch(&vm_options.ignore_explicit_gc, value, "+");
    if (!strcmp(name, "ExitOnOutOfMemoryError")) return set_switch(&vm_options.exit_on_out_of_memory, value, "+");
    if (!strcmp(name, "DumpPerfMapAtExit")) return set_switch(&vm_options.perf_map, value, "+");
    if (!strcmp(name, "IgnoreUnrecognizedVMOptions")) return set_switch(&settings->ignore_unrecognized, value, "+");
    if (!word_matches(harmless_flags, name) && !word_matches(refused_flags, name) && !settings->unrecognized)
        settings->unrecognized = option;
    return true;
}

bool hotspot_flag_apply(Settings *settings, const char *option, Error *error) {
    const char *const flag = option + strlen("-XX:");
    const bool is_switch = *flag == '+' || *flag == '-';
    const char *const start = flag + is_switch, *const end = start + strcspn(start, "=:");
    const char *const value = is_switch ? (*flag == '+' ? "+" : "-") : end + (*end != '\0');
    char *const name = memory_format("%.*s", (int)(end - start), start);
    const bool refused = *flag != '-' && word_matches(refused_flags, name);
    const bool applied = !refused && apply_flag(settings, name, value, option);
    free(name);
    if (refused) return error_set(error, ERR_USAGE, "%s is not supported by Thaw", option);
    return applied || error_set(error, ERR_USAGE, "Improperly specified VM option '%s'", option);
}
