/* Each kind of relocation record, with each of its flags, from the assembler to placed code and back. */
#include "test/unit/unit.h"
#include "vm/code/code_map.h"
#include "vm/code/machine.h"
#include "vm/compiler/encode.h"
#include "vm/compiler/x86_64/assembler.h"

enum { CODE_OFFSET = SPACE_STORED_CODE + 0x1000, CALLEE_ENTRY = SPACE_STORED_CODE + 0x40, SHIFT = 0x5000 };

static CompiledMethod *compiled;
static uint8_t code[1024];
static _Alignas(CodeTables) uint8_t tables[1024];

static uint32_t forward(__attribute__((unused)) const CodePlacement *placement, uint32_t offset) {
    return offset + SHIFT;
}
static uint32_t entry_of(__attribute__((unused)) const CodePlacement *placement, const Method *callee) {
    return callee->entry;
}

static Method *new_method(MethodKind kind, uint32_t entry) {
    Method *method = space_allocate_meta(sizeof *method);
    *method = (Method){.entry = entry, .kind = kind};
    return method;
}

static void set_up(void) {
    compiled = memory_allocate(sizeof *compiled);
    VEC_EXTEND(&compiled->code, 0);
    VEC_EXTEND(&compiled->tables, 0);
}

static void tear_down(void) { stored_code_free(compiled); }

static void place(void) {
    stored_code_place(compiled, &(CodePlacement){CODE_OFFSET, code, tables, forward, entry_of, NULL});
}

/* The record follows a jump over it, which moves it when the jump gets its size. Gives the offset that it names. */
static uint32_t round_trip(RelocationKind kind, uint32_t target, uint8_t flags) {
    Assembler a = {0};
    const Label end = x86_label(&a);
    x86_jump(&a, CC_ALWAYS, end);
    x86_relocated(&a, kind, target, flags);
    x86_bind(&a, end);
    x86_finish(&a, compiled);
    x86_release(&a);
    place();
    uint32_t value;
    memcpy(&value, code + stored_code_size(compiled) - sizeof value, sizeof value);
    return kind >= RELOCATE_FIXED ? value + CODE_OFFSET + stored_code_size(compiled) : value;
}

START_TEST(a_link_is_forwarded) {
    ck_assert_uint_eq(round_trip(RELOCATE_LINK, SPACE_STATE + 8, 0), SPACE_STATE + 8 + SHIFT);
}
END_TEST

START_TEST(every_stub_is_reached) {
    ck_assert_uint_eq(round_trip(RELOCATE_FIXED, target_stub_offset((Stub)_i), 0), target_stub_offset((Stub)_i));
}
END_TEST

static const struct {
    MethodKind kind;
    bool has_code;
    uint8_t flags;
    Stub otherwise;
} calls[] = {
    {METHOD_BYTECODE, true, 0, STUB_COUNT},
    {METHOD_BYTECODE, true, RELOCATION_PASSES_METHOD, STUB_COUNT},
    {METHOD_BYTECODE, false, 0, STUB_CALLEE_OF_SITE},
    {METHOD_BYTECODE, false, RELOCATION_PASSES_METHOD, STUB_DISPATCH},
    {METHOD_NATIVE, false, RELOCATION_PASSES_METHOD, STUB_RUNTIME},
};

START_TEST(a_call_reaches_code_or_the_stub_that_can_find_the_callee) {
    const Method *callee = new_method(calls[_i].kind, calls[_i].has_code ? CALLEE_ENTRY : ENTRY_RUNTIME);
    ck_assert_uint_eq(round_trip(RELOCATE_CALL, space_offset(callee), calls[_i].flags),
                      calls[_i].has_code ? CALLEE_ENTRY : target_stub_offset(calls[_i].otherwise));
}
END_TEST

/* There are enough sites for several groups. Scope 1 has none, and so is dropped. */
START_TEST(tables_keep_their_sites_and_forward_their_links) {
    enum { SITE_COUNT = 40, SPACING = 7 };
    const Method *callee = new_method(METHOD_BYTECODE, 0);
    Graph graph = {.request.osr_bci = NOT_OSR};
    for (int i = 0; i < 3; i++)
        VEC_PUSH(&graph.scopes, (InlinedScope){.method.offset = space_offset(new_method(METHOD_BYTECODE, 0)),
                                               .body.offset = space_offset(space_allocate_meta(sizeof(MethodBody)))});
    FrameState states[SITE_COUNT];
    EmittedSite sites[SITE_COUNT];
    for (uint32_t i = 0; i < SITE_COUNT; i++) {
        states[i] = (FrameState){.scope = 2, .bci = (uint16_t)(i * 100), .reference_registers = i};
        sites[i] = (EmittedSite){.pc = (i + 1) * SPACING, .state = &states[i], .callee = i % 2 ? callee : NULL};
    }
    encode_tables(&graph, sites, SITE_COUNT, compiled);
    place();
    for (uint32_t pc = 1; pc < (SITE_COUNT + 2) * SPACING; pc++) {
        Site site;
        const uint32_t i = pc / SPACING - 1;
        const bool is_site = pc % SPACING == 0 && i < SITE_COUNT;
        const uint32_t record = site_find((const CodeTables *)tables, pc);
        ck_assert_int_eq(record != 0, is_site);
        if (!is_site) continue;
        site_read((const CodeTables *)tables, record, &site);
        ck_assert_uint_eq(site.bci, states[i].bci);
        ck_assert_uint_eq(site.references.registers, i);
        ck_assert_uint_eq(space_offset(site.callee), i % 2 ? space_offset(callee) + SHIFT : 0);
        ck_assert_uint_eq(site.tables->scope_count, 2);
        ck_assert_uint_eq(site.tables->scopes[site.scope].method.offset, graph.scopes.items[2].method.offset + SHIFT);
        ck_assert_uint_eq(site.tables->scopes[site.scope].body.offset, graph.scopes.items[2].body.offset + SHIFT);
    }
    graph_release(&graph);
}
END_TEST

Suite *test_suite(void) {
    _Static_assert(RELOCATION_KIND_COUNT == 3, "each kind needs a test");
    TCase *tests = tcase_create("relocation");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_link_is_forwarded);
    tcase_add_loop_test(tests, every_stub_is_reached, 0, STUB_COUNT);
    tcase_add_loop_test(tests, a_call_reaches_code_or_the_stub_that_can_find_the_callee, 0, COUNT_OF(calls));
    tcase_add_test(tests, tables_keep_their_sites_and_forward_their_links);
    Suite *suite = suite_create("relocation");
    suite_add_tcase(suite, tests);
    return suite;
}
