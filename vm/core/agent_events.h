/* Whether any agent listens for an event. The VM tests this before it calls the event's hook, so a run with no agent
 * pays one load. vm/api/jvmti keeps the set, and filters by agent and thread. */
#pragma once
#include "types.h"

/* In JVMTI's order, from JVMTI_MIN_EVENT_TYPE_VAL. */
typedef enum {
    EVENT_VM_INIT,
    EVENT_VM_DEATH,
    EVENT_THREAD_START,
    EVENT_THREAD_END,
    EVENT_CLASS_FILE_LOAD_HOOK,
    EVENT_CLASS_LOAD,
    EVENT_CLASS_PREPARE,
    EVENT_VM_START,
    EVENT_EXCEPTION,
    EVENT_EXCEPTION_CATCH,
    EVENT_SINGLE_STEP,
    EVENT_FRAME_POP,
    EVENT_BREAKPOINT,
    EVENT_FIELD_ACCESS,
    EVENT_FIELD_MODIFICATION,
    EVENT_METHOD_ENTRY,
    EVENT_METHOD_EXIT,
    EVENT_NATIVE_METHOD_BIND,
    EVENT_COMPILED_METHOD_LOAD,
    EVENT_COMPILED_METHOD_UNLOAD,
    EVENT_DYNAMIC_CODE_GENERATED,
    EVENT_DATA_DUMP_REQUEST,
    EVENT_MONITOR_WAIT = 23,
    EVENT_MONITOR_WAITED,
    EVENT_MONITOR_CONTENDED_ENTER,
    EVENT_MONITOR_CONTENDED_ENTERED,
    EVENT_RESOURCE_EXHAUSTED = 30,
    EVENT_GARBAGE_COLLECTION_START,
    EVENT_GARBAGE_COLLECTION_FINISH,
    EVENT_OBJECT_FREE,
    EVENT_VM_OBJECT_ALLOC,
    EVENT_SAMPLED_OBJECT_ALLOC = 36,
    EVENT_VIRTUAL_THREAD_START,
    EVENT_VIRTUAL_THREAD_END,
    EVENT_COUNT
} AgentEvent;

/* The moments in the VM's life that agents are told of, in order. */
typedef enum { STAGE_FIRST_CLASSES, STAGE_CORE_LIBRARY, STAGE_MODULES, STAGE_BOOTED, STAGE_EXIT } AgentStage;

extern uint64_t agent_events __attribute__((visibility("hidden"))); /* One bit for each AgentEvent. */

static inline bool agents_want(AgentEvent event) {
    return UNLIKELY(__atomic_load_n(&agent_events, __ATOMIC_RELAXED) >> event & 1);
}
