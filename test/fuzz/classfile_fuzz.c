/* Whatever the parser accepts, the rest of the VM may decode without further checks. */
#include "bytecode.h"
#include "test/fuzz/fuzz.h"
#include "test/unit/image_classes.h"
#include "vm/classfile/attributes.h"

static void decode(Class *cls, MethodBody *body) {
    uint32_t bci = 0;
    while (bci < body->code_length) bci = insn_at(body->code, bci).next_bci;
    ASSERT(bci == body->code_length, "the last instruction overruns the code");
    SET(body->pool, cls);
    attributes_line_number(body, bci);
}

void fuzz_one(Bytes input) {
    Error error;
    Class *cls = scratch_class_parse(input, &error);
    if (!cls) return;
    for (int i = 0; i < cls->method_count; i++)
        if (GET(cls->methods)[i].body.offset) decode(cls, method_body(&GET(cls->methods)[i]));
    for (uint16_t i = 1; i < cls->pool_count; i++) {
        if (pool_tag(cls, i) != POOL_DYNAMIC && pool_tag(cls, i) != POOL_INVOKE_DYNAMIC) continue;
        const BootstrapMethod bootstrap = attributes_bootstrap_method(cls, pool_entry(cls, i)->first);
        ASSERT(pool_tag(cls, bootstrap.handle_index) == POOL_METHOD_HANDLE, "a bootstrap method is no handle");
    }
}
