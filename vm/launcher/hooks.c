/* Joins the layers: the functions that the lower ones call in the upper ones. */
#include "vm/core/hooks.h"
#include "vm/api/attach/attach.h"
#include "vm/api/foreign/downcall.h"
#include "vm/api/jni/binding.h"
#include "vm/api/jni/java_vm.h"
#include "vm/api/jvmti/agents.h"
#include "vm/api/jvmti/class_loading.h"
#include "vm/api/jvmti/debugger.h"
#include "vm/api/jvmti/transform.h"
#include "vm/code/dependencies.h"
#include "vm/interpreter/dead_locals.h"
#include "vm/interpreter/interpreter.h"
#include "vm/jdk/continuations/continuations.h"
#include "vm/jdk/invoke/invoke.h"
#include "vm/jdk/management/flight_recorder.h"
#include "vm/jdk/management/heap_dump.h"
#include "vm/jdk/management/pauses.h"
#include "vm/jdk/substitutions/substitutions.h"
#include "vm/tiering/jit.h"
#include "vm/tiering/reclaim.h"

static void substitute_methods(Class *draft) {
    substitutions_attach(draft);
    flight_recorder_open_event(draft);
}

const VmHooks vm_hooks = {
    .interpret = interpreter_call,
    .call_compiled = jit_call,
    .call_linker = invoke_call_linker,
    .call_jni = binding_call_jni,
    .call_foreign = foreign_downcall,
    .is_direct_foreign_call = foreign_is_direct,

    .clear_dead_locals = dead_locals_clear,
    .compiled_frames = {frames_begin, frames_next, frames_places, frames_local, frames_lock, frames_visit_roots},

    .handle_code_fault = frames_handle_fault,
    .visit_code_roots = reclaim_visit_roots,
    .reclaim_code = reclaim_code,
    .invalidate_code = dependencies_invalidate,
    .forget_session_checks = dependencies_forget_session_checks,
    .forget_dead_code = jit_forget_dead,

    .link_call_site = invoke_resolve_call_site,
    .link_polymorphic = invoke_resolve_polymorphic,
    .confirm_call_site = invoke_confirm,
    .resolve_handle_constant = invoke_resolve_constant,
    .show_call_site = invoke_show_site,
    .prepare_made_class = invoke_prepare_class,
    .refuse_made_class = invoke_refuse_class,
    .forget_dead_constants = invoke_forget_dead,

    .agents =
        {
            .reach = agents_reach,
            .get_env = agents_get_env,
            .forget_thread = agents_forget_thread,
            .transform_class = transform_class,
            .note_changed_class = transform_note_changed,
            .post_class_event = post_class_event,
            .sweep_tags = agents_sweep_tags,
            .move_tags = agents_move_tags,
            .visit_young_tagged = agents_visit_young_tagged,
            .note_pause = agents_note_pause,
            .note_allocation = agents_note_allocation,
            .note_exhaustion = agents_note_exhaustion,
            .note_binding = agents_note_binding,
            .wrapper_of = agents_wrapper_of,
            .wrapped_by = agents_wrapped_by,
        },

    .debugger = &debugger_hooks,
    .continuations = &continuation_hooks,
    .substitutes = substitutes,
    .substitute_methods = substitute_methods,
    .substituted_classes = substitutions_classes_of,
    .allow_attaching = attach_allow,
    .answer_quit = attach_answer_quit,
    .dump_heap = heap_dump_for_operator,
    .before_pause = pause_begin,
    .after_pause = pause_end,
    .exit_process = jni_exit_process,
};
