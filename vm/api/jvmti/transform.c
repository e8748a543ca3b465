#include "vm/api/jvmti/transform.h"
#include "vm/api/jvmti/env.h"
#include "vm/core/frozen/thaw.h"
#include "vm/core/objects/object.h"
#include "vm/jdk/substitutions/substitutions.h"

JVMTI_CAPABILITY(can_generate_all_class_hook_events, ONLOAD);

/* What the event says of the class. */
typedef struct {
    jclass redefined;
    jobject loader, domain;
    const char *name;
} Subject;

static void take_answer(Transformation *transformation, ByteVec answer, bool is_retransformable) {
    const Bytes given = transformation->bytes;
    if (is_retransformable && !transformation->original.items)
        memcpy(VEC_EXTEND(&transformation->original, given.length), given.data, given.length);
    free(transformation->answer.items);
    transformation->answer = answer;
    transformation->bytes = (Bytes){answer.items, answer.count};
}

static void ask_agents(Thread *t, const Subject *subject, bool retransformable, Transformation *transformation) {
    FOR_EACH_LISTENER(t, EVENT_CLASS_FILE_LOAD_HOOK, jvmtiEventClassFileLoadHook) {
        if (agent->is_retransformable != retransformable) continue;
        jint length = 0;
        unsigned char *data = NULL;
        callback(env, jni, subject->redefined, subject->loader, subject->name, subject->domain,
                 (jint)transformation->bytes.length, transformation->bytes.data, &length, &data);
        const size_t size = length > 0 ? (size_t)length : 0;
        if (data) take_answer(transformation, (ByteVec){data, size, size}, retransformable);
    }
}

/* The agents that cannot retransform come first, so that a retransformation can start from what they made. */
static void ask_all(Thread *t, const ClassDefinition *definition, Ref redefined, bool is_retransform,
                    Transformation *transformation) {
    const RootScope scope = scope_open(t);
    const Subject subject = {handle_of(root_local(t, redefined)), handle_of(root_local(t, definition->loader->object)),
                             handle_of(root_local(t, definition->protection_domain)),
                             definition->name ? definition->name->text : NULL};
    if (!is_retransform) ask_agents(t, &subject, false, transformation);
    ask_agents(t, &subject, true, transformation);
    scope_close(t, scope);
}

void transform_class(Thread *t, const ClassDefinition *definition, Transformation *transformation) {
    ask_all(t, definition, 0, false, transformation);
}

void transform_note_changed(Thread *t, const Class *cls) {
    world_stop(t);
    substitutions_review(cls);
    world_resume(t);
}

bool transform_again(Thread *t, Class *cls, bool is_retransform, Bytes bytes, Transformation *transformation) {
    *transformation = (Transformation){.bytes = bytes};
    class_note_redefinition(cls);
    if (!agents_want(EVENT_CLASS_FILE_LOAD_HOOK)) return true;
    if (!transformation_add_reads(t, cls)) return false;
    const Ref mirror = class_mirror(cls);
    const ClassDefinition definition = {.loader = GET(cls->loader),
                                        .name = GET(cls->name),
                                        .protection_domain = FIELD(Ref, mirror, "java/lang/Class", "protectionDomain")};
    ask_all(t, &definition, mirror, is_retransform, transformation);
    return true;
}
