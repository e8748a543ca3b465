#include "vm/code/code.h"
#include "vm/code/machine.h"

void stored_code_free(CompiledMethod *compiled) {
    if (!compiled) return;
    free(compiled->code.items);
    free(compiled->tables.items);
    free(compiled->relocations.items);
    free(compiled);
}

uint32_t stored_code_size(const CompiledMethod *compiled) { return (uint32_t)compiled->code.count; }
uint32_t stored_code_tables_size(const CompiledMethod *compiled) { return (uint32_t)compiled->tables.count; }

static uint32_t call_target(const Relocation *relocation, const CodePlacement *placement) {
    const Method *callee = space_at(relocation->target);
    const uint32_t entry = placement->entry_of(placement, callee);
    if (entry != ENTRY_RUNTIME) return entry;
    if (!(relocation->flags & RELOCATION_PASSES_METHOD)) return target_stub_offset(STUB_CALLEE_OF_SITE);
    return target_stub_offset(callee->kind == METHOD_BYTECODE ? STUB_DISPATCH : STUB_RUNTIME);
}

static uint32_t relocated(const Relocation *relocation, const CodePlacement *placement) {
    const uint32_t end = placement->code_offset + relocation->at + (uint32_t)sizeof(uint32_t);
    ASSERT(relocation->kind == RELOCATE_CALL || !(relocation->flags & RELOCATION_PASSES_METHOD),
           "only a call passes a method");
    ASSERT(relocation->kind < RELOCATE_FIXED || !(relocation->flags & RELOCATION_IN_TABLES),
           "tables hold nothing relative");
    switch (relocation->kind) {
    case RELOCATE_LINK: return placement->forward(placement, relocation->target);
    case RELOCATE_FIXED: return relocation->target - end;
    default: return call_target(relocation, placement) - end;
    }
}

void stored_code_place(const CompiledMethod *compiled, const CodePlacement *placement) {
    memcpy(placement->code, compiled->code.items, compiled->code.count);
    memcpy(placement->tables, compiled->tables.items, compiled->tables.count);
    for (size_t i = 0; i < compiled->relocations.count; i++) {
        const Relocation *relocation = &compiled->relocations.items[i];
        const uint32_t value = relocated(relocation, placement);
        memcpy((relocation->flags & RELOCATION_IN_TABLES ? placement->tables : placement->code) + relocation->at,
               &value, sizeof value);
    }
}
