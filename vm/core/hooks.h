/* The one table through which vm/core, and any layer above it, calls upward. vm/launcher/hooks.c fills it in, and each
 * function's contract stands at its own declaration. */
#pragma once
#include "vm/core/agent_events.h"
#include "vm/core/classes/load.h"
#include "vm/core/dependency.h"
#include "vm/core/threads/call.h"

typedef VEC(const Symbol *) ClassNames;

typedef struct {
    /* The ways to run a method. */
    CallBody *interpret, *call_compiled, *call_linker, *call_jni;
    bool (*call_foreign)(Thread *t, const Method *linker, const Value *args, Value *result);
    /* Whether compiled code may itself pass all but the first and last of such a linker's arguments to C. */
    bool (*is_direct_foreign_call)(const Method *linker, Ref entry_point);

    /* Frames. */
    void (*clear_dead_locals)(const Thread *t);
    struct {
        CompiledCursor (*begin)(const Frame *frame);
        bool (*next)(StackIter *iter);
        size_t (*places)(const Frame *frame, StackPlace *places, size_t most);
        Ref (*local)(const CompiledCursor *cursor, uint32_t index);
        Ref (*lock)(const CompiledCursor *cursor);
        void (*visit_roots)(const Frame *frame, RefVisitor *visitor);
    } compiled_frames;

    /* Compiled code. */
    bool (*handle_code_fault)(const void *address, void *context);
    void (*visit_code_roots)(GcRootVisitor *visitor);
    void (*reclaim_code)(GcKind kind);
    void (*invalidate_code)(Dependency broken, DependencyTest *test);
    void (*forget_session_checks)(const Thread *t);
    void (*forget_dead_code)(void);

    /* java.lang.invoke. */
    Method *(*link_call_site)(Thread *t, Class *from, uint16_t pool_index, MethodLink *link);
    Method *(*link_polymorphic)(Thread *t, Class *from, uint16_t pool_index, const Method *declared);
    bool (*confirm_call_site)(Thread *t, Class *host, MethodLink *link, const Method *expected);
    bool (*resolve_handle_constant)(Thread *t, Class *from, uint16_t pool_index, Value *result);
    bool (*show_call_site)(Thread *t, Class *made);
    bool (*prepare_made_class)(Thread *t, Class *cls);
    bool (*refuse_made_class)(Thread *t);
    void (*forget_dead_constants)(void);

    struct {
        void (*reach)(Thread *t, AgentStage stage);
        int (*get_env)(void **env, int version);
        void (*forget_thread)(Thread *t);
        void (*transform_class)(Thread *t, const ClassDefinition *definition, Transformation *transformation);
        void (*note_changed_class)(Thread *t, const Class *cls);
        void (*post_class_event)(Thread *t, AgentEvent event, Class *cls);
        void (*sweep_tags)(GcKind kind), (*move_tags)(void), (*visit_young_tagged)(RefVisitor *visitor);
        void (*note_pause)(AgentEvent event);
        void (*note_allocation)(Thread *t, Ref object, bool is_clone);
        void (*note_exhaustion)(Thread *t, const char *message);
        void *(*note_binding)(Thread *t, const Method *method, void *code);
        const Method *(*wrapper_of)(const Method *native), *(*wrapped_by)(const Method *wrapper);
    } agents;

    const DebuggerHooks *debugger;

    const struct ContinuationHooks *continuations;
    const struct Substitute *substitutes;
    /* For a boot class that has just been parsed. */
    void (*substitute_methods)(Class *draft);
    ClassNames (*substituted_classes)(const Method *method);
    void (*allow_attaching)(Thread *t);
    void (*answer_quit)(Thread *t);
    void (*dump_heap)(void);
    void (*before_pause)(void);
    void (*after_pause)(const GcEvent *event);
    __attribute__((noreturn)) void (*exit_process)(Thread *t, int status, bool is_destroyed);
} VmHooks;

extern const VmHooks vm_hooks __attribute__((visibility("hidden")));
