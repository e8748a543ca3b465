/* Written by tools/list-flags. */
#include "vm/options/table.h"
/* clang-format off */

const FlagGroup flag_groups[] = {
    {"17 21 25", FLAG_BOOL, FLAG_DIAGNOSTIC, " AbortVMOnCompilationFailure AbortVMOnSafepointTimeout"
     " AbortVMOnVMOperationTimeout AggressiveUnboxing AllowArchivingWithJavaAgent BytecodeVerificationLocal"
     " BytecodeVerificationRemote CIPrintCompileQueue CheckIntrinsics CompilerDirectivesIgnoreCompileCommands"
     " CompilerDirectivesPrint DebugInlinedCalls DebugNonSafepoints DeferInitialCardMark"
     " DeoptimizeNMethodBarriersALot DisplayVMOutput DumpPerfMapAtExit DumpPrivateMappingsInCore"
     " DumpSharedMappingsInCore EnableThreadSMRStatistics FoldStableValues ForceUnreachable"
     " G1VerifyHeapRegionCodeRoots HandshakeALot IdealizeClearArrayNode ImplicitNullChecks"
     " IncrementalInlineForceCleanup IncrementalInlineMH IncrementalInlineVirtual InjectGCWorkerCreationFailure"
     " InlineArrayCopy InlineClassNatives InlineMathNatives InlineNatives InlineObjectCopy InlineObjectHash"
     " InlineReflectionGetCallerClass InlineThreadNatives InlineUnsafeOps IntelJccErratumMitigation LogCompilation"
     " LogEvents LogVMOutput OptimizeExpensiveOps PauseAtExit PauseAtStartup PrintAdapterHandlers PrintAssembly"
     " PrintCodeHeapAnalytics PrintCompilation2 PrintInlining PrintInterpreter PrintIntrinsics"
     " PrintMetaspaceStatisticsAtExit PrintMethodData PrintMethodHandleStubs PrintNMTStatistics PrintNMethods"
     " PrintNativeNMethods PrintOptoAssembly PrintSignatureHandlers PrintStubCode ProfileDynamicTypes"
     " ReduceNumberOfCompilerThreads SafepointALot SerializeVMOutput ShenandoahAllocFailureALot ShenandoahCASBarrier"
     " ShenandoahCloneBarrier ShenandoahDegeneratedGC ShenandoahHumongousMoves ShenandoahLoadRefBarrier"
     " ShenandoahOOMDuringEvacALot ShenandoahSATBBarrier ShenandoahStackWatermarkBarrier ShenandoahVerify"
     " ShowHiddenFrames ShowRegistersOnAssert SpecialArraysEquals SpecialEncodeISOArray SpecialStringCompareTo"
     " SpecialStringEquals SpecialStringIndexOf StressCCP StressGCM StressIGVN StressLCM StressLdcRewrite"
     " StringDeduplicationResizeALot THPStackMitigation TraceCompilerThreads TraceSpilling TraceTypeProfile"
     " UnlockDiagnosticVMOptions UseAESCTRIntrinsics UseAESIntrinsics UseAdler32Intrinsics UseCRC32CIntrinsics"
     " UseCRC32Intrinsics UseCharacterCompareIntrinsics UseCopySignIntrinsic UseCpuAllocPath UseGHASHIntrinsics"
     " UseIncDec UseInlineDepthForSpeculativeTypes UseKNLSetting UseLibmIntrinsic UseMD5Intrinsics"
     " UseMathExactIntrinsics UseMontgomeryMultiplyIntrinsic UseMontgomerySquareIntrinsic UseMulAddIntrinsic"
     " UseMultiplyToLenIntrinsic UseNewCode UseNewCode2 UseNewCode3 UseSHA1Intrinsics UseSHA256Intrinsics"
     " UseSHA3Intrinsics UseSHA512Intrinsics UseSignumIntrinsic UseSquareToLenIntrinsic UseSwitchProfiling"
     " UseUnalignedAccesses UseVectorMacroLogic UseVectorizedMismatchIntrinsic VerifyAdapterCalls VerifyAfterGC"
     " VerifyBeforeExit VerifyBeforeGC VerifyBeforeIteration VerifyDuringGC VerifyDuringStartup VerifyMethodHandles"
     " VerifyReceiverTypes VerifyStringTableAtExit WhiteBoxAPI ZStressRelocateInPlace ZVerifyForwarding"
     " ZVerifyMarking ZVerifyObjects ZVerifyRoots "},
    {"17 21 25", FLAG_BOOL, FLAG_EXPERIMENTAL, " AlwaysAtomicAccesses AlwaysSafeConstructors BootstrapJVMCI"
     " DisablePrimordialThreadGuardPages EagerJVMCI EnableJVMCI EnableJVMCIProduct EnableVectorAggressiveReboxing"
     " EnableVectorReboxing EnableVectorSupport EpsilonElasticTLAB EpsilonElasticTLABDecay G1UseReferencePrecleaning"
     " JVMCICountersExcludeCompiler JVMCIPrintProperties PrintBootstrap ShenandoahAlwaysClearSoftRefs"
     " ShenandoahEvacReserveOverflow ShenandoahImplicitGCInvokesConcurrent ShenandoahPacing ShenandoahRegionSampling"
     " ShenandoahUncommit TrustFinalNonStaticFields UnlockExperimentalVMOptions UseCriticalCompilerThreadPriority"
     " UseCriticalJavaThreadPriority UseEpsilonGC UseFastUnorderedTimeStamps UseJVMCICompiler UseJVMCINativeLibrary"
     " UseVectorStubs "},
    {"17 21 25", FLAG_BOOL, FLAG_MANAGEABLE, " HeapDumpAfterFullGC HeapDumpBeforeFullGC HeapDumpOnOutOfMemoryError"
     " PrintClassHistogram PrintConcurrentLocks ShowCodeDetailsInExceptionMessages "},
    {"17 21 25", FLAG_BOOL, FLAG_PRODUCT, " AdjustStackSizeForTLS AggressiveHeap AlignVector"
     " AllowParallelDefineClass AllowRedefinitionToAddDeleteMethods AllowUserSignalHandlers AllowVectorizeOnDemand"
     " AlwaysActAsServerClassMachine AlwaysCompileLoopMethods AlwaysPreTouch AlwaysRestoreFPU AlwaysTenure"
     " BackgroundCompilation BlockLayoutByFrequency BlockLayoutRotateLoops C1OptimizeVirtualCallProfiling"
     " C1ProfileBranches C1ProfileCalls C1ProfileCheckcasts C1ProfileInlinedCalls C1ProfileVirtualCalls"
     " C1UpdateMethodData CICompilerCountPerCPU CITime CheckJNICalls ClassUnloading ClassUnloadingWithConcurrentMark"
     " ClipInlining CompactStrings CrashOnOutOfMemoryError CreateCoredumpOnCrash DTraceAllocProbes"
     " DTraceMethodProbes DTraceMonitorProbes DisableAttachMechanism DisableExplicitGC DisplayVMOutputToStderr"
     " DisplayVMOutputToStdout DoEscapeAnalysis DontCompileHugeMethods DumpReplayDataOnError EagerXrunInit"
     " EliminateAllocations EliminateAutoBox EliminateLocks EliminateNestedLocks EnableContended"
     " EnableDynamicAgentLoading ErrorFileToStderr ErrorFileToStdout EstimateArgEscape ExecutingUnitTests"
     " ExitOnOutOfMemoryError ExplicitGCInvokesConcurrent ExtensiveErrorReports FlightRecorder"
     " ForceTimeHighResolution G1PeriodicGCInvokesConcurrent G1UseAdaptiveIHOP IgnoreEmptyClassPaths"
     " IgnoreUnrecognizedVMOptions IncrementalInline Inline InlineSynchronizedMethods JavaMonitorsInStackTrace"
     " LoadExecStackDllInVMThread LoopUnswitching ManagementServer MaxFDLimit MethodFlushing NUMAStats"
     " NeverActAsServerClassMachine NeverTenure OmitStackTraceInFastThrow OptimizeFill OptimizePtrCompare"
     " OptimizeStringConcat OptoBundling OptoRegScheduling OptoScheduling PSChunkLargeArrays"
     " ParallelRefProcBalancingEnabled ParallelRefProcEnabled PartialPeelAtUnsignedTests PartialPeelLoop"
     " PerfAllowAtExitRegistration PerfBypassFileSystemCheck PerfDataSaveToFile PerfDisableSharedMem"
     " PreferInterpreterNativeStubs PreserveFramePointer PrintCodeCache PrintCodeCacheOnCompilation"
     " PrintCommandLineFlags PrintCompilation PrintExtendedThreadInfo PrintFlagsFinal PrintFlagsInitial"
     " PrintFlagsRanges PrintGC PrintGCDetails PrintHeapAtSIGBREAK PrintSharedArchiveAndExit"
     " PrintStringTableStatistics PrintTieredEvents PrintVMOptions PrintWarnings ProfileInterpreter"
     " RangeCheckElimination ReassociateInvariants RecordDynamicDumpInfo ReduceBulkZeroing ReduceFieldZeroing"
     " ReduceInitialCardMarks ReduceSignalUsage RelaxAccessControlCheck ResizePLAB ResizeTLAB RestoreMXCSROnJNICalls"
     " RestrictContended RestrictReservedStack RewriteBytecodes RewriteFrequentPairs SafepointTimeout"
     " SegmentedCodeCache ShowMessageBoxOnError ShrinkHeapInSteps SplitIfBlocks StackTraceInThrowable"
     " StartAttachListener SuperWordLoopUnrollAnalysis SuperWordReductions SuppressFatalErrorMessage"
     " ThreadPriorityVerbose TieredCompilation TrapBasedNullChecks TrapBasedRangeChecks UseAES"
     " UseAdaptiveGenerationSizePolicyAtMajorCollection UseAdaptiveGenerationSizePolicyAtMinorCollection"
     " UseAdaptiveNUMAChunkSizing UseAdaptiveSizeDecayMajorGCCost UseAdaptiveSizePolicy"
     " UseAdaptiveSizePolicyFootprintGoal UseAdaptiveSizePolicyWithSystemGC UseAddressNop UseBASE64Intrinsics"
     " UseBMI1Instructions UseBMI2Instructions UseBimorphicInlining UseCLMUL UseCMoveUnconditionally"
     " UseCodeCacheFlushing UseCompiler UseCompressedClassPointers UseCompressedOops UseCondCardMark"
     " UseContainerSupport UseCountLeadingZerosInstruction UseCountTrailingZerosInstruction UseCountedLoopSafepoints"
     " UseDivMod UseDynamicNumberOfCompilerThreads UseDynamicNumberOfGCThreads UseFMA UseFPUForSpilling"
     " UseFastJNIAccessors UseFastStosb UseG1GC UseGCOverheadLimit UseInlineCaches UseInterpreter UseJumpTables"
     " UseLargePages UseLargePagesIndividualAllocation UseLoopCounter UseLoopInvariantCodeMotion UseLoopPredicate"
     " UseMaximumCompactionOnSystemGC UseNUMA UseNUMAInterleaving UseNewLongLShift UseOnStackReplacement"
     " UseOnlyInlinedBimorphic UseOprofile UsePSAdaptiveSurvivorSizePolicy UseParallelGC UsePerfData"
     " UsePopCountInstruction UseProfiledLoopPredicate UseSHA UseSSE42Intrinsics UseSerialGC UseShenandoahGC"
     " UseSignalChaining UseStoreImmI16 UseStringDeduplication UseSubwordForMaxVector UseSuperWord UseTLAB"
     " UseThreadPriorities UseTransparentHugePages UseTypeProfile UseTypeSpeculation UseUnalignedLoadStores"
     " UseVectorCmov UseXMMForArrayCopy UseXMMForObjInit UseXmmI2D UseXmmI2F UseXmmLoadAndClearUpper"
     " UseXmmRegToRegMoveAll UseZGC VerifySharedSpaces ZProactive ZUncommit ZeroTLAB "},
    {"17 21 25", FLAG_CCSTR, FLAG_DIAGNOSTIC, " AbortVMOnException AbortVMOnExceptionMessage CompilerDirectivesFile"
     " LogFile PauseAtStartupFile PrintAssemblyOptions "},
    {"17 21 25", FLAG_CCSTR, FLAG_EXPERIMENTAL, " JVMCILibDumpJNIConfig JVMCILibPath "},
    {"17 21 25", FLAG_CCSTR, FLAG_MANAGEABLE, " HeapDumpPath "},
    {"17 21 25", FLAG_CCSTR, FLAG_PRODUCT, " AllocateHeapAt ArchiveClassesAtExit CompilationMode CompileCommandFile"
     " DumpLoadedClassList ErrorFile ExtraSharedClassListFile FlightRecorderOptions InlineDataFile"
     " NativeMemoryTracking PerfDataSaveFile ReplayDataFile SharedArchiveConfigFile SharedArchiveFile"
     " SharedClassListFile ShenandoahGCHeuristics ShenandoahGCMode StartFlightRecording TraceJVMTI "},
    {"17 21 25", FLAG_CCSTRLIST, FLAG_DIAGNOSTIC, " ControlIntrinsic DisableIntrinsic VerifyGCType VerifySubSet "},
    {"17 21 25", FLAG_CCSTRLIST, FLAG_PRODUCT, " CompileCommand CompileOnly OnError OnOutOfMemoryError "},
    {"17 21 25", FLAG_DOUBLE, FLAG_EXPERIMENTAL, " EpsilonTLABElasticity G1LastPLABAverageOccupancy"
     " ObjectCountCutOffPercent ShenandoahAdaptiveDecayFactor ShenandoahAdaptiveInitialConfidence"
     " ShenandoahAdaptiveInitialSpikeThreshold ShenandoahEvacWaste ShenandoahPacingSurcharge"
     " StringDeduplicationGrowTableLoad StringDeduplicationShrinkTableLoad StringDeduplicationTargetTableLoad "},
    {"17 21 25", FLAG_DOUBLE, FLAG_MANAGEABLE, " G1PeriodicGCSystemLoadThreshold "},
    {"17 21 25", FLAG_DOUBLE, FLAG_PRODUCT, " CompileThresholdScaling EscapeAnalysisTimeout"
     " G1ConcMarkStepDurationMillis InitialRAMPercentage MaxRAMPercentage MinRAMPercentage SweeperThreshold"
     " ZAllocationSpikeTolerance ZCollectionInterval ZFragmentationLimit "},
    {"17 21 25", FLAG_INT, FLAG_DIAGNOSTIC, " AVX3Threshold CompilerDirectivesLimit ErrorLogPrintCodeLimit"
     " UseBootstrapCallInfo VerifyArchivedFields "},
    {"17 21 25", FLAG_INT, FLAG_EXPERIMENTAL, " ShenandoahRegionSamplingRate StringDeduplicationCleanupDeadPercent "},
    {"17 21 25", FLAG_INT, FLAG_PRODUCT, " ActiveProcessorCount ParGCArrayScanChunk "},
    {"17 21 25", FLAG_INTX, FLAG_DIAGNOSTIC, " AbortVMOnVMOperationTimeoutDelay ArrayOperationPartialInlineSize"
     " AsyncDeflationInterval DominatorSearchLimit EliminateAllocationFieldsLimit GuaranteedAsyncDeflationInterval"
     " GuaranteedSafepointInterval InitArrayShortSize MinPassesBeforeFlush MonitorDeflationMax MonitorUnlinkBatch"
     " RepeatCompilation ScavengeRootsInCode ShenandoahVerifyLevel Tier0Delay TieredOldPercentage "},
    {"17 21 25", FLAG_INTX, FLAG_EXPERIMENTAL, " JVMCICounterSize JVMCIEventLogLevel JVMCIHostThreads"
     " JVMCINMethodSizeLimit JVMCIThreads JVMCITraceLevel PerMethodSpecTrapLimit ShenandoahMarkScanPrefetch"
     " TimerSlack hashCode "},
    {"17 21 25", FLAG_INTX, FLAG_PRODUCT, " AllocatePrefetchInstr ArrayCopyLoadStoreMaxElem AutoBoxCacheMax"
     " BCEATraceLevel BlockLayoutMinDiamondPercentage C1InlineStackLimit C1MaxInlineLevel C1MaxInlineSize"
     " C1MaxRecursiveInlineLevel C1MaxTrivialSize CICompilerCount CompileThreshold CompilerThreadStackSize"
     " ConditionalMoveLimit EliminateAllocationArraySizeLimit FreqInlineSize InlineSmallCode InteriorEntryAlignment"
     " InterpreterProfilePercentage LiveNodeCountInliningCutoff LoopMaxUnroll LoopOptsCount LoopPercentProfileLimit"
     " LoopUnrollLimit LoopUnrollMin MaxBCEAEstimateLevel MaxBCEAEstimateSize MaxInlineLevel MaxInlineSize"
     " MaxJNILocalCapacity MaxJumpTableSize MaxJumpTableSparseness MaxLabelRootDepth MaxLoopPad MaxNodeLimit"
     " MaxRecursiveInlineLevel MaxTrivialSize MaxVectorSize MinJumpTableSize MultiArrayExpandLimit"
     " NmethodSweepActivity NodeLimitFudgeFactor NumberOfLoopInstrToAlign OnStackReplacePercentage OptoLoopAlignment"
     " PartialPeelNewPhiDelta PerBytecodeRecompilationCutoff PerBytecodeTrapLimit PerMethodRecompilationCutoff"
     " PerMethodTrapLimit PrefetchCopyIntervalInBytes PrefetchScanIntervalInBytes ProfileMaturityPercentage"
     " SoftRefLRUPolicyMSPerMB StackRedPages StackReservedPages StackShadowPages StackYellowPages ThreadStackSize"
     " Tier0BackedgeNotifyFreqLog Tier0InvokeNotifyFreqLog Tier0ProfilingStartPercentage Tier23InlineeNotifyFreqLog"
     " Tier2BackEdgeThreshold Tier2BackedgeNotifyFreqLog Tier2CompileThreshold Tier2InvokeNotifyFreqLog"
     " Tier3BackEdgeThreshold Tier3BackedgeNotifyFreqLog Tier3CompileThreshold Tier3DelayOff Tier3DelayOn"
     " Tier3InvocationThreshold Tier3InvokeNotifyFreqLog Tier3LoadFeedback Tier3MinInvocationThreshold"
     " Tier4BackEdgeThreshold Tier4CompileThreshold Tier4InvocationThreshold Tier4LoadFeedback"
     " Tier4MinInvocationThreshold TieredCompileTaskTimeout TieredRateUpdateMaxTime TieredRateUpdateMinTime"
     " TieredStopAtLevel TrackedInitializationLimit TypeProfileMajorReceiverPercent TypeProfileWidth"
     " VMThreadStackSize ValueMapInitialSize ValueMapMaxLoopSize ValueSearchLimit "},
    {"17 21 25", FLAG_SIZE_T, FLAG_DIAGNOSTIC, " AvgMonitorsPerThreadEstimate "},
    {"17 21 25", FLAG_SIZE_T, FLAG_EXPERIMENTAL, " EpsilonMaxTLABSize EpsilonMinHeapExpand EpsilonPrintHeapSteps"
     " EpsilonTLABDecayTime EpsilonUpdateCountersStep G1AdaptiveIHOPNumInitialSamples G1RebuildRemSetChunkSize"
     " ReferencesPerThread ShenandoahMaxRegionSize ShenandoahMinRegionSize ShenandoahRegionSize"
     " ShenandoahSATBBufferSize ShenandoahTargetNumRegions StringDeduplicationCleanupDeadMinimum"
     " StringDeduplicationInitialTableSize "},
    {"17 21 25", FLAG_SIZE_T, FLAG_MANAGEABLE, " SoftMaxHeapSize "},
    {"17 21 25", FLAG_SIZE_T, FLAG_PRODUCT, " AsyncLogBufferSize CompressedClassSpaceSize ErgoHeapSizeLimit"
     " G1HeapRegionSize G1SATBBufferSize G1UpdateBufferSize HeapBaseMinAddress HeapSizePerGCThread InitialHeapSize"
     " LargePageHeapSizeThreshold LargePageSizeInBytes MarkStackSize MarkStackSizeMax MaxHeapSize"
     " MaxMetaspaceExpansion MaxMetaspaceSize MaxNewSize MetaspaceSize MinHeapDeltaBytes MinHeapSize"
     " MinMetaspaceExpansion MinTLABSize NUMAInterleaveGranularity NUMASpaceResizeRate NewSize NewSizeThreadIncrease"
     " OldPLABSize PreTouchParallelChunkSize PretenureSizeThreshold SharedBaseAddress TLABSize YoungPLABSize "},
    {"17 21 25", FLAG_UINT, FLAG_DIAGNOSTIC, " HandshakeTimeout StressSeed ZStatisticsInterval "},
    {"17 21 25", FLAG_UINT, FLAG_EXPERIMENTAL, " G1EagerReclaimRemSetThreshold "},
    {"17 21 25", FLAG_UINT, FLAG_PRODUCT, " ConcGCThreads G1ConcRefinementThreads G1RefProcDrainInterval"
     " MarkSweepAlwaysCompactCount ParallelGCThreads StringDeduplicationAgeThreshold TrimNativeHeapInterval "},
    {"17 21 25", FLAG_UINT64_T, FLAG_DIAGNOSTIC, " StringDeduplicationHashSeed "},
    {"17 21 25", FLAG_UINT64_T, FLAG_PRODUCT, " ErrorLogTimeout MaxDirectMemorySize MaxRAM "},
    {"17 21 25", FLAG_UINTX, FLAG_DIAGNOSTIC, " CodeCacheMinBlockLength NoAsyncDeflationProgressMax VerifyGCStartAt "},
    {"17 21 25", FLAG_UINTX, FLAG_EXPERIMENTAL, " CodeCacheSegmentSize ShenandoahAdaptiveSampleFrequencyHz"
     " ShenandoahAdaptiveSampleSizeSeconds ShenandoahAllocSpikeFactor ShenandoahAllocationThreshold"
     " ShenandoahControlIntervalAdjustPeriod ShenandoahControlIntervalMax ShenandoahControlIntervalMin"
     " ShenandoahCriticalFreeThreshold ShenandoahEvacReserve ShenandoahFullGCThreshold ShenandoahGarbageThreshold"
     " ShenandoahGuaranteedGCInterval ShenandoahImmediateThreshold ShenandoahInitFreeThreshold"
     " ShenandoahLearningSteps ShenandoahMarkLoopStride ShenandoahMaxSATBBufferFlushes ShenandoahMinFreeThreshold"
     " ShenandoahPacingCycleSlack ShenandoahPacingIdleSlack ShenandoahPacingMaxDelay ShenandoahParallelRegionStride"
     " ShenandoahUncommitDelay SymbolTableSize WorkStealingHardSpins WorkStealingSleepMillis"
     " WorkStealingSpinToYieldRatio WorkStealingYieldsBeforeSleep "},
    {"17 21 25", FLAG_UINTX, FLAG_MANAGEABLE, " G1PeriodicGCInterval MaxHeapFreeRatio MinHeapFreeRatio "},
    {"17 21 25", FLAG_UINTX, FLAG_PRODUCT, " AdaptiveSizeDecrementScaleFactor AdaptiveSizeMajorGCDecayTimeScale"
     " AdaptiveSizePolicyInitializingSteps AdaptiveSizePolicyOutputInterval CodeCacheExpansionSize"
     " G1MixedGCCountTarget GCPauseIntervalMillis HeapMaximumCompactionInterval HeapSearchSteps"
     " IncreaseFirstTierCompileThresholdAt InitialCodeCacheSize InitialSurvivorRatio LoopStripMiningIter"
     " LoopStripMiningIterShortLoop MaxGCPauseMillis MinSurvivorRatio NUMAChunkResizeWeight NewRatio"
     " NonNMethodCodeHeapSize NonProfiledCodeHeapSize ProfiledCodeHeapSize QueuedAllocationWarningCount"
     " ReservedCodeCacheSize StartAggressiveSweepingAt StringTableSize SurvivorRatio TLABAllocationWeight"
     " TLABRefillWasteFraction TLABWasteIncrement TLABWasteTargetPercent TenuredGenerationSizeSupplementDecay"
     " YoungGenerationSizeSupplementDecay ZUncommitDelay "},
    {"17 21", FLAG_BOOL, FLAG_DIAGNOSTIC, " ExpandSubTypeCheckAtParseTime PrintMethodFlushingStatistics"
     " PrintPreciseRTMLockingStatistics ShenandoahIUBarrier UseVtableBasedCHA VerifyObjectStartArray"
     " VerifyRememberedSets ZVerifyViews "},
    {"17 21", FLAG_BOOL, FLAG_EXPERIMENTAL, " PostLoopMultiversioning UseRTMForStackLocks UseRTMXendForLockBusy "},
    {"17 21", FLAG_BOOL, FLAG_PRODUCT, " DoReserveCopyInSuperWord DontYieldALot PreserveAllAnnotations"
     " RegisterFinalizersAtInit ScavengeBeforeFullGC TLABStats TimeLinearScan UseCounterDecay UseEmptySlotsInSupers"
     " UseHugeTLBFS UseLinuxPosixThreadCPUClocks UseNotificationThread UseRTMDeopt UseRTMLocking UseSHM "},
    {"17 21", FLAG_INT, FLAG_EXPERIMENTAL, " RTMAbortRatio RTMAbortThreshold RTMLockingThreshold RTMSpinLoopCount"
     " RTMTotalCountIncrRate "},
    {"17 21", FLAG_INT, FLAG_PRODUCT, " RTMRetryCount "},
    {"17 21", FLAG_INTX, FLAG_DIAGNOSTIC, " G1SummarizeRSetStatsPeriod MonitorUsedDeflationThreshold VerifyGCLevel "},
    {"17 21", FLAG_INTX, FLAG_EXPERIMENTAL, " G1ExpandByPercentOfAvailable RTMLockingCalculationDelay"
     " ShenandoahHumongousThreshold SpecTrapLimitExtraEntries "},
    {"17 21", FLAG_INTX, FLAG_MANAGEABLE, " HeapDumpGzipLevel "},
    {"17 21", FLAG_INTX, FLAG_PRODUCT, " AllocateInstancePrefetchLines AllocatePrefetchDistance"
     " AllocatePrefetchLines AllocatePrefetchStepSize AllocatePrefetchStyle ContendedPaddingWidth"
     " G1RSetUpdatingPauseTimePercent MaxJavaStackTraceDepth PerfDataSamplingInterval SafepointTimeoutDelay"
     " TypeProfileArgsLimit TypeProfileParmsLimit "},
    {"17 21", FLAG_SIZE_T, FLAG_EXPERIMENTAL, " ArrayAllocatorMallocLimit InlineCacheBufferSize "},
    {"17 21", FLAG_SIZE_T, FLAG_PRODUCT, " BaseFootPrintEstimate OldSize ParallelOldDeadWoodLimiterMean"
     " ParallelOldDeadWoodLimiterStdDev ZMarkStackSpaceLimit "},
    {"17 21", FLAG_UINTX, FLAG_DIAGNOSTIC, " GCLockerRetryAllocationCount LogEventsBufferEntries "},
    {"17 21", FLAG_UINTX, FLAG_EXPERIMENTAL, " G1MaxNewSizePercent G1MixedGCLiveThresholdPercent G1NewSizePercent"
     " G1OldCSetRegionThresholdPercent "},
    {"17 21", FLAG_UINTX, FLAG_PRODUCT, " AdaptiveSizePolicyCollectionCostMargin AdaptiveSizePolicyWeight"
     " AdaptiveSizeThroughPutPolicy AdaptiveTimeWeight G1ConfidencePercent G1HeapWastePercent G1ReservePercent"
     " G1SATBBufferEnqueueingThresholdPercent GCDrainStackTargetSize GCHeapFreeLimit GCLockerEdenExpansionPercent"
     " GCTimeLimit GCTimeRatio HeapFirstMaximumCompactionCount InitialRAMFraction InitialTenuringThreshold"
     " InitiatingHeapOccupancyPercent MarkSweepDeadRatio MaxGCMinorPauseMillis MaxMetaspaceFreeRatio MaxRAMFraction"
     " MaxTenuringThreshold MinMetaspaceFreeRatio MinRAMFraction NUMAPageScanRate PLABWeight"
     " ParallelGCBufferWastePct PausePadding ProcessDistributionStride PromotedPadding SurvivorPadding"
     " TargetPLABWastePct TargetSurvivorRatio TenuredGenerationSizeIncrement TenuredGenerationSizeSupplement"
     " ThresholdTolerance YoungGenerationSizeIncrement YoungGenerationSizeSupplement "},
    {"17 25", FLAG_BOOL, FLAG_DIAGNOSTIC, " UseDilithiumIntrinsics UseKyberIntrinsics "},
    {"17", FLAG_BOOL, FLAG_DIAGNOSTIC, " DynamicallyResizeSystemDictionaries G1UsePreventiveGC"
     " G1VerifyRSetsDuringFullGC GCParallelVerificationEnabled InlineNIOCheckIndex LogTouchedMethods"
     " MetaspaceGuardAllocations MetaspaceHandleDeallocations PrintBiasedLockingStatistics"
     " PrintPreciseBiasedLockingStatistics PrintTouchedMethodsAtExit ShenandoahElasticTLAB"
     " ShenandoahLoopOptsAfterExpansion ShenandoahNMethodBarrier ShenandoahSelfFixing StressCodeAging "},
    {"17", FLAG_BOOL, FLAG_EXPERIMENTAL, " G1EagerReclaimHumongousObjects"
     " G1EagerReclaimHumongousObjectsWithStaleRefs ShenandoahSuspendibleWorkers "},
    {"17", FLAG_BOOL, FLAG_PRODUCT, " AlwaysLockClassLoader CriticalJNINatives DumpSharedSpaces"
     " DynamicDumpSharedSpaces ExtendedDTraceProbes FilterSpuriousWakeups G1UseAdaptiveConcRefinement"
     " PreferContainerQuotaForCPUCount PrintSharedDictionary RequireSharedSpaces UseBiasedLocking UseCodeAging"
     " UseContainerCpuShares UseHeavyMonitors UseOptoBiasInlining UseSharedSpaces "},
    {"17", FLAG_CCSTR, FLAG_PRODUCT, " MetaspaceReclaimPolicy "},
    {"17", FLAG_INTX, FLAG_DIAGNOSTIC, " ArchiveRelocationMode DiagnoseSyncOnValueBasedClasses"
     " HotMethodDetectionLimit InlineFrequencyCount "},
    {"17", FLAG_INTX, FLAG_PRODUCT, " AliasLevel BiasedLockingBulkRebiasThreshold BiasedLockingBulkRevokeThreshold"
     " BiasedLockingDecayTime BiasedLockingStartupDelay CompilerThreadPriority G1RSetRegionEntries"
     " G1RSetSparseRegionEntries JavaPriority10_To_OSPriority JavaPriority1_To_OSPriority"
     " JavaPriority2_To_OSPriority JavaPriority3_To_OSPriority JavaPriority4_To_OSPriority"
     " JavaPriority5_To_OSPriority JavaPriority6_To_OSPriority JavaPriority7_To_OSPriority"
     " JavaPriority8_To_OSPriority JavaPriority9_To_OSPriority MinInliningThreshold ObjectAlignmentInBytes"
     " PerfDataMemorySize PerfMaxStringConstLength PrefetchFieldsAhead RefDiscoveryPolicy SelfDestructTimer"
     " ThreadPriorityPolicy UnguardOnExecutionViolation UseAVX UseSSE VMThreadPriority "},
    {"17", FLAG_SIZE_T, FLAG_PRODUCT, " G1ConcRSLogCacheSize G1ConcRefinementGreenZone G1ConcRefinementRedZone"
     " G1ConcRefinementThresholdStep G1ConcRefinementYellowZone "},
    {"17", FLAG_UINTX, FLAG_DIAGNOSTIC, " MallocMaxTestWords "},
    {"17", FLAG_UINTX, FLAG_EXPERIMENTAL, " ShenandoahUnloadClassesFrequency "},
    {"17", FLAG_UINTX, FLAG_PRODUCT, " G1ConcRSHotCardLimit G1ConcRefinementServiceIntervalMillis"
     " SharedSymbolTableBucketSize TypeProfileLevel "},
    {"21 25", FLAG_BOOL, FLAG_DIAGNOSTIC, " AlwaysPreTouchStacks CIPrintCompilerName DelayCompilerStubsGeneration"
     " DuplicateBackedge ErrorLogSecondaryErrorDetails G1UseConcRefinement InlineSecondarySupersTest"
     " OptimizeUnstableIf ReplayCompiles ReplayIgnoreInitErrors ShowCarrierFrames StressIncrementalInlining"
     " StressSecondarySupers TraceDeoptimization UseChaCha20Intrinsics UseMadvPopulateWrite UsePoly1305Intrinsics"
     " UseSecondarySupersCache UseSecondarySupersTable UseThreadsLockThrottleLock UseVectorizedHashCodeIntrinsic"
     " VerifySecondarySupers ZBufferStoreBarriers ZVerifyRemembered "},
    {"21 25", FLAG_BOOL, FLAG_EXPERIMENTAL, " DoJVMTIVirtualThreadTransitions ReplayReduce UseGraalJIT"
     " VMContinuations "},
    {"21 25", FLAG_BOOL, FLAG_PRODUCT, " AutoCreateSharedArchive UseSystemMemoryBarrier ZCollectionIntervalOnly "},
    {"21 25", FLAG_CCSTR, FLAG_DIAGNOSTIC, " MallocLimit "},
    {"21 25", FLAG_CCSTR, FLAG_EXPERIMENTAL, " JVMCINativeLibraryErrorFile "},
    {"21 25", FLAG_DOUBLE, FLAG_DIAGNOSTIC, " InlineFrequencyRatio MinInlineFrequencyRatio "},
    {"21 25", FLAG_DOUBLE, FLAG_EXPERIMENTAL, " G1RemSetFreeMemoryKeepExcessRatio"
     " G1RemSetFreeMemoryStepDurationMillis JVMCINativeLibraryThreadFraction "},
    {"21 25", FLAG_DOUBLE, FLAG_PRODUCT, " SelfDestructTimer ZCollectionIntervalMajor ZCollectionIntervalMinor"
     " ZYoungCompactionLimit "},
    {"21 25", FLAG_INT, FLAG_DIAGNOSTIC, " ArchiveRelocationMode DiagnoseSyncOnValueBasedClasses ZTenuringThreshold "},
    {"21 25", FLAG_INT, FLAG_PRODUCT, " CompilerThreadPriority JavaPriority10_To_OSPriority"
     " JavaPriority1_To_OSPriority JavaPriority2_To_OSPriority JavaPriority3_To_OSPriority"
     " JavaPriority4_To_OSPriority JavaPriority5_To_OSPriority JavaPriority6_To_OSPriority"
     " JavaPriority7_To_OSPriority JavaPriority8_To_OSPriority JavaPriority9_To_OSPriority ObjectAlignmentInBytes"
     " PerfDataMemorySize PerfMaxStringConstLength ThreadPriorityPolicy UnguardOnExecutionViolation UseAVX UseSSE"
     " VMThreadPriority "},
    {"21 25", FLAG_INTX, FLAG_DIAGNOSTIC, " ReplaySuppressInitializers "},
    {"21 25", FLAG_INTX, FLAG_EXPERIMENTAL, " CodeEntryAlignment "},
    {"21 25", FLAG_UINT, FLAG_DIAGNOSTIC, " G1NumCardsCostSampleThreshold G1RestoreRetainedRegionChunksPerWorker"
     " ZOldGCThreads ZYoungGCThreads "},
    {"21 25", FLAG_UINT, FLAG_EXPERIMENTAL, " G1RemSetArrayOfCardsEntries G1RemSetCoarsenHowlBitmapToHowlFullPercent"
     " G1RemSetCoarsenHowlToFullPercent G1RemSetFreeMemoryRescheduleDelayMillis G1RemSetHowlMaxNumBuckets"
     " G1RemSetHowlNumBuckets JVMCICompilerIdleDelay JVMCIThreadsPerNativeLibraryRuntime "},
    {"21 25", FLAG_UINT, FLAG_PRODUCT, " GCCardSizeInBytes SharedSymbolTableBucketSize TypeProfileLevel "},
    {"21 25", FLAG_UINTX, FLAG_DIAGNOSTIC, " ZIndexDistributorStrategy "},
    {"21", FLAG_BOOL, FLAG_PRODUCT, " ZGenerational "},
    {"21", FLAG_DOUBLE, FLAG_DIAGNOSTIC, " ZAsyncUnmappingLimit "},
    {"21", FLAG_INT, FLAG_EXPERIMENTAL, " LockingMode "},
    {"25", FLAG_BOOL, FLAG_DIAGNOSTIC, " AOTAdapterCaching AOTCacheParallelRelocation AOTInvokeDynamicLinking"
     " AOTPrintTrainingInfo AOTRecordTraining AOTReplayTraining AOTStubCaching AOTVerifyTrainingData"
     " AbortVMOnAOTCodeFailure CaptureBailoutInformation DeoptimizeOnAllocationException EnableX86ECoreOpts"
     " LoopMultiversioning MergeStores PrintCompilerMemoryStatisticsAtExit PrintMemoryMapAtExit PrintVMInfoAtExit"
     " ReduceAllocationMerges ShenandoahAllowOldMarkingPreemption ShenandoahCardBarrier SkipTier2IfPossible"
     " StressMacroExpansion StressUnstableIfTraps UseIntPolyIntrinsics UseObjectMonitorTable UseStoreStoreForCtor"
     " ZStressFastMediumPageAllocation ZUseMediumPageSizeRange "},
    {"25", FLAG_BOOL, FLAG_EXPERIMENTAL, " AOTCompileEagerly AlwaysRecordEvolDependencies"
     " LibJVMCICompilerThreadHidden ShenandoahGenerationalAdaptiveTenuring ShenandoahGenerationalCensusAtEvac"
     " ShenandoahGenerationalCensusIgnoreOlderCohorts UseAPX "},
    {"25", FLAG_BOOL, FLAG_PRODUCT, " AOTClassLinking ProfileExceptionHandlers UseCompactObjectHeaders "},
    {"25", FLAG_CCSTR, FLAG_PRODUCT, " AOTCache AOTCacheOutput AOTConfiguration AOTMode LogClassLoadingCauseFor "},
    {"25", FLAG_DOUBLE, FLAG_DIAGNOSTIC, " Tier0ProfileDelayFactor Tier2ProfileDelayFactor "},
    {"25", FLAG_DOUBLE, FLAG_EXPERIMENTAL, " ShenandoahGenerationalTenuringMortalityRateThreshold"
     " ShenandoahMinOldGenGrowthPercent ShenandoahOldEvacWaste ShenandoahPromoEvacWaste "},
    {"25", FLAG_DOUBLE, FLAG_PRODUCT, " SafepointTimeoutDelay "},
    {"25", FLAG_INT, FLAG_DIAGNOSTIC, " LightweightFastLockingSpins LogEventsBufferEntries"
     " MonitorUsedDeflationThreshold X86ICacheSync "},
    {"25", FLAG_INT, FLAG_EXPERIMENTAL, " SpecTrapLimitExtraEntries "},
    {"25", FLAG_INT, FLAG_MANAGEABLE, " HeapDumpGzipLevel "},
    {"25", FLAG_INT, FLAG_PRODUCT, " AllocateInstancePrefetchLines AllocatePrefetchDistance AllocatePrefetchLines"
     " AllocatePrefetchStepSize AllocatePrefetchStyle ContendedPaddingWidth LockingMode MaxJavaStackTraceDepth"
     " TypeProfileArgsLimit TypeProfileParmsLimit "},
    {"25", FLAG_INTX, FLAG_DIAGNOSTIC, " ServiceThreadCleanupInterval "},
    {"25", FLAG_INTX, FLAG_PRODUCT, " TypeProfileSubTypeCheckCommonThreshold UserThreadWaitAttemptsAtExit "},
    {"25", FLAG_SIZE_T, FLAG_EXPERIMENTAL, " ShenandoahGenerationalTenuringCohortPopulationThreshold "},
    {"25", FLAG_UINT, FLAG_DIAGNOSTIC, " AOTCodeMaxSize AutoVectorizationOverrideProfitability"
     " G1NumCodeRootsCostSampleThreshold G1NumCollectionsKeepPinned SuperWordAutomaticAlignment"
     " SuperWordStoreToLoadForwardingFailureDetection VerifyConstraintCasts "},
    {"25", FLAG_UINT, FLAG_EXPERIMENTAL, " G1ExpandByPercentOfAvailable G1MaxNewSizePercent"
     " G1MixedGCLiveThresholdPercent G1NewSizePercent G1OldCSetGroupSize G1OldCSetRegionThresholdPercent"
     " G1RetainRegionLiveThresholdPercent "},
    {"25", FLAG_UINT, FLAG_MANAGEABLE, " FullGCHeapDumpLimit "},
    {"25", FLAG_UINT, FLAG_PRODUCT, " AdaptiveSizePolicyWeight AdaptiveSizeThroughPutPolicy AdaptiveTimeWeight"
     " G1ConfidencePercent G1HeapWastePercent G1RSetUpdatingPauseTimePercent G1ReservePercent"
     " G1SATBBufferEnqueueingThresholdPercent GCDrainStackTargetSize GCHeapFreeLimit GCTimeLimit GCTimeRatio"
     " InitialTenuringThreshold InitiatingHeapOccupancyPercent MarkSweepDeadRatio MaxMetaspaceFreeRatio"
     " MaxTenuringThreshold MinMetaspaceFreeRatio PLABWeight ParallelGCBufferWastePct PausePadding PromotedPadding"
     " SurvivorPadding TargetPLABWastePct TargetSurvivorRatio TenuredGenerationSizeIncrement"
     " TenuredGenerationSizeSupplement ThresholdTolerance YoungGenerationSizeIncrement YoungGenerationSizeSupplement "},
    {"25", FLAG_UINT64_T, FLAG_DIAGNOSTIC, " AbortVMOnSafepointTimeoutDelay "},
    {"25", FLAG_UINTX, FLAG_DIAGNOSTIC, " G1SummarizeRSetStatsPeriod ShenandoahCoalesceChance "},
    {"25", FLAG_UINTX, FLAG_EXPERIMENTAL, " ShenandoahAgingCyclePeriod ShenandoahDoNotIgnoreGrowthAfterYoungCycles"
     " ShenandoahExpediteMixedThreshold ShenandoahExpeditePromotionsThreshold ShenandoahGenerationalHumongousReserve"
     " ShenandoahGenerationalMaxTenuringAge ShenandoahGenerationalMinTenuringAge ShenandoahGuaranteedOldGCInterval"
     " ShenandoahGuaranteedYoungGCInterval ShenandoahIgnoreGarbageThreshold ShenandoahIgnoreOldGrowthBelowPercentage"
     " ShenandoahMaxYoungPercentage ShenandoahMinYoungPercentage ShenandoahMinimumOldTimeMs"
     " ShenandoahNoProgressThreshold ShenandoahOldCompactionReserve ShenandoahOldEvacRatioPercent"
     " ShenandoahOldGarbageThreshold "},
    {0},
};

const FlagNotice flag_notices[] = {
    {"17 21 25", FLAG_DEPRECATED, "13.0", " AllowRedefinitionToAddDeleteMethods FlightRecorder "},
    {"17 21 25", FLAG_DEPRECATED, "9.0", " CreateMinidumpOnCrash "},
    {"17 21", FLAG_DEPRECATED, "10.0", " InitialRAMFraction MaxRAMFraction MinRAMFraction "},
    {"17 21", FLAG_DEPRECATED, "12.0", " TLABStats "},
    {"17 21", FLAG_DEPRECATED, "8.0", " DefaultMaxRAMFraction MaxGCMinorPauseMillis "},
    {"17", FLAG_DEPRECATED, "15.0", " BiasedLockingBulkRebiasThreshold BiasedLockingBulkRevokeThreshold"
     " BiasedLockingDecayTime BiasedLockingStartupDelay PrintBiasedLockingStatistics"
     " PrintPreciseBiasedLockingStatistics UseBiasedLocking UseOptoBiasInlining "},
    {"17", FLAG_DEPRECATED, "16.0", " CriticalJNINatives "},
    {"17", FLAG_DEPRECATED, "17.0", " AlwaysLockClassLoader "},
    {"17", FLAG_OBSOLETE, "17.0", " AssertOnSuspendWaitFailure SuspendRetryCount SuspendRetryDelay"
     " TraceSuspendWaitFailures "},
    {"21 25", FLAG_OBSOLETE, "19.0", " DumpSharedSpaces DynamicDumpSharedSpaces RequireSharedSpaces UseSharedSpaces "},
    {"21 25", FLAG_OBSOLETE, "21.0", " MetaspaceReclaimPolicy "},
    {"21", FLAG_OBSOLETE, "20.0", " G1ConcRefinementGreenZone G1ConcRefinementRedZone"
     " G1ConcRefinementServiceIntervalMillis G1ConcRefinementThresholdStep G1ConcRefinementYellowZone"
     " G1UseAdaptiveConcRefinement "},
    {"21", FLAG_OBSOLETE, "21.0", " EnableWaitForParallelLoad G1ConcRSHotCardLimit G1ConcRSLogCacheSize"
     " G1UsePreventiveGC RefDiscoveryPolicy "},
    {"25", FLAG_DEPRECATED, "24.0", " LockingMode "},
    {"25", FLAG_DEPRECATED, "25.0", " ShenandoahPacing UseCompressedClassPointers UseOprofile "},
    {"25", FLAG_OBSOLETE, "24.0", " ZGenerational "},
    {"25", FLAG_OBSOLETE, "25.0", " PerfDataSamplingInterval UseLinuxPosixThreadCPUClocks ZMarkStackSpaceLimit "},
    {0},
};
