#include "bytecode.h"
#include "hierarchy.h"
#include "test/unit/image_classes.h"
#include "test/unit/unit.h"
#include "vm/classfile/attributes.h"
#include "vm/classfile/class_file.h"
#include "vm/options/release.h"

enum { MAJOR_VERSION_OFFSET = 7, MUTANTS = 4000 };

/* Between them: lambdas, a record, a sealed interface, switches, handlers and wide constants. */
static const char *const samples[] = {"java/util/Optional", "java/lang/constant/ConstantDesc",
                                      "java/util/concurrent/FutureTask", "java/util/concurrent/TimeUnit",
                                      "sun/security/pkcs/SignerInfo$AlgorithmInfo"};

/* Of the exact size, so that ASan sees a read past the end. */
static uint8_t *copy_of(Bytes bytes) { return memcpy(memory_allocate(bytes.length), bytes.data, bytes.length); }

static Class *parse_image_class(const char *name, ParseOptions options) {
    static SegmentList segments;
    Class *cls = segment_allocate(&segments, sizeof *cls);
    Error error;
    options.segments = &segments;
    ck_assert_msg(classfile_parse(image_class_bytes(name), &options, cls, &error), "%s", error.message);
    return cls;
}

START_TEST(every_truncation_is_a_format_error) {
    const Bytes whole = image_class_bytes(samples[_i]);
    for (size_t length = 0; length < whole.length; length++) {
        Error error;
        uint8_t *cut = copy_of((Bytes){whole.data, length});
        if (scratch_class_parse((Bytes){cut, length}, &error)) ck_abort_msg("accepted %zu bytes", length);
        if (error.kind != ERR_CLASS_FORMAT || strcmp(error.message, "Truncated class file") != 0)
            ck_abort_msg("%zu bytes: %s", length, error.message);
        free(cut);
    }
}
END_TEST

START_TEST(mutants_are_accepted_or_refused_with_a_reason) {
    const Bytes whole = image_class_bytes(samples[_i]);
    unsigned short seed[3] = {1, 2, (unsigned short)_i};
    int accepted = 0;
    for (int i = 0; i < MUTANTS; i++) {
        uint8_t *mutant = copy_of(whole);
        for (long edits = 1 + nrand48(seed) % 3; edits; edits--)
            mutant[(size_t)nrand48(seed) % whole.length] = (uint8_t)nrand48(seed);
        Error error = {0};
        if (scratch_class_verify((Bytes){mutant, whole.length}, &error))
            accepted++;
        else if (!*error.message)
            ck_abort_msg("mutant %d was refused in silence", i);
        free(mutant);
    }
    ck_assert(accepted > 0 && accepted < MUTANTS);
}
END_TEST

START_TEST(library_classes_pass_both_verifiers) {
    const char *names[] = {"java/lang/Object", "java/lang/String", "java/util/concurrent/ConcurrentHashMap",
                           "java/math/BigDecimal", "java/util/regex/Pattern"};
    Error error;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert_msg(scratch_class_verify(image_class_bytes(names[i]), &error), "%s", error.message);
    const Bytes modern = image_class_bytes("java/math/BigInteger");
    uint8_t *old = copy_of(modern);
    old[MAJOR_VERSION_OFFSET] = JAVA_5;
    ck_assert_msg(scratch_class_verify((Bytes){old, modern.length}, &error), "%s", error.message);
    free(old);
}
END_TEST

START_TEST(a_newer_version_is_refused_by_number) {
    const Bytes whole = image_class_bytes("java/lang/Runnable");
    uint8_t *newer = copy_of(whole);
    newer[MAJOR_VERSION_OFFSET] = (uint8_t)(vm_release->class_version + 1);
    Error error;
    ck_assert(!scratch_class_parse((Bytes){newer, whole.length}, &error));
    ck_assert_int_eq(error.kind, ERR_CLASS_VERSION);
    char *number = memory_format("version %d.0", newer[MAJOR_VERSION_OFFSET]);
    ck_assert(strstr(error.message, number));
    free(number);
    free(newer);
}
END_TEST

START_TEST(only_the_boot_loader_gets_injected_fields) {
    const Class *plain = parse_image_class("java/lang/ClassLoader", (ParseOptions){0});
    const Class *boot = parse_image_class("java/lang/ClassLoader", (ParseOptions){.boot_loader = true});
    ck_assert_int_gt(boot->field_count, plain->field_count);
    const Field *first = &GET(boot->fields)[plain->field_count];
    ck_assert_str_eq(GET(first->name)->text, "vmLoader");
    ck_assert(first->flags == FIELD_INJECTED && first->access == ACC_PRIVATE);
}
END_TEST

START_TEST(call_sites_are_numbered_in_order) {
    const Class *cls = parse_image_class("java/util/Comparator", (ParseOptions){.trusted = _i});
    int sites = 0;
    for (const Method *method = GET(cls->methods); method < GET(cls->methods) + cls->method_count; method++)
        for (Insn insn = {0}; method->body.offset && insn.next_bci < method_body(method)->code_length;) {
            insn = insn_at(method_body(method)->code, insn.next_bci);
            if (insn.op == OP_invokedynamic) ck_assert_int_eq(read_be16(insn.code + insn.bci + 3), sites++);
        }
    ck_assert(sites > 1 && sites == cls->call_site_count);
}
END_TEST

START_TEST(options_decide_what_is_kept) {
    const bool trusted = _i;
    const Class *cls =
        parse_image_class("java/lang/reflect/Field", (ParseOptions){.trusted = trusted, .vm_annotations = trusted});
    Method *method = class_declared_method(cls, SYMBOL("setBoolean"), SYMBOL("(Ljava/lang/Object;Z)V"));
    ck_assert_int_eq(!attributes_find(cls, method_body(method)->attributes, SYMBOL("StackMapTable")).data, trusted);
    ck_assert_int_eq(!!(method->flags & METHOD_CALLER_SENSITIVE), trusted);
    ck_assert(!attributes_find(cls, method->attributes, SYMBOL("Code")).data);
    ck_assert_int_eq(attributes_find(cls, method->attributes, SYMBOL("Exceptions")).length, 6);
    ck_assert_str_eq(GET(method->shape)->text, "LLZ");
    SET(method_body(method)->pool, (Class *)cls);
    ck_assert_int_lt(attributes_line_number(method_body(method), 0),
                     attributes_line_number(method_body(method), method_body(method)->code_length - 1u));
}
END_TEST

START_TEST(operands_decode) {
    const uint8_t code[] = {OP_wide, OP_iinc, 1, 2, 0xFF, 0xFE, OP_dstore_3, OP_bipush, 0x80, OP_goto, 0xFF, 0xF7};
    Insn insn = insn_at(code, 0);
    ck_assert(insn.wide && insn.op == OP_iinc && insn_local(&insn) == 0x102 && insn_immediate(&insn) == -2);
    insn = insn_at(code, insn.next_bci);
    ck_assert_int_eq(insn_local(&insn), 3);
    insn = insn_at(code, insn.next_bci);
    ck_assert_int_eq(insn_immediate(&insn), INT8_MIN);
    insn = insn_at(code, insn.next_bci);
    ck_assert(insn_target(&insn) == 0 && insn.next_bci == sizeof code);
    ck_assert(!insn_checked_end((const uint8_t[]){OP_wide, OP_nop, 0, 0}, 4, 0));
    ck_assert(!insn_checked_end((const uint8_t[]){OPCODE_COUNT}, 1, 0));
}
END_TEST

#define WORD(value) (uint8_t)((value) >> 24), (uint8_t)((value) >> 16), (uint8_t)((value) >> 8), (uint8_t)(value)

START_TEST(switches_find_their_cases) {
    /* Both send -1 to 11, 0 to 21 and the rest to 31. */
    const uint8_t table[] = {OP_nop, OP_tableswitch, 0, 0, WORD(30), WORD(-1), WORD(0), WORD(10), WORD(20)};
    const uint8_t lookup[] = {OP_nop, OP_lookupswitch, 0, 0, WORD(30), WORD(2), WORD(-1), WORD(10), WORD(0), WORD(20)};
    const Bytes code = _i ? (Bytes){table, sizeof table} : (Bytes){lookup, sizeof lookup};
    const Insn insn = insn_at(code.data, 1);
    ck_assert(insn.next_bci == code.length && insn_case_count(&insn) == 2 && insn_case_key(&insn, 0) == -1);
    const int32_t keys[] = {INT32_MIN, -2, -1, 0, 1, INT32_MAX};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        ck_assert_int_eq(insn_way_target(&insn, insn_switch_way(&insn, keys[i])), keys[i] == -1  ? 11
                                                                                  : keys[i] == 0 ? 21
                                                                                                 : 31);
    for (uint32_t length = 2; length <= code.length; length++)
        ck_assert_int_eq(insn_checked_end(code.data, length, 1), length == code.length ? length : 0);
}
END_TEST

/* The samples have no attribute that the parser drops. */
START_TEST(a_rebuilt_class_file_is_what_javac_wrote) {
    const Bytes original = image_class_bytes(samples[_i]);
    ByteVec rebuilt = {0};
    class_file_of(parse_image_class(samples[_i], (ParseOptions){0}), &rebuilt);
    ck_assert_uint_eq(rebuilt.count, original.length);
    ck_assert_mem_eq(rebuilt.items, original.data, original.length);
    free(rebuilt.items);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("classfile");
    TCase *tests = tcase_create("classfile");
    tcase_add_loop_test(tests, every_truncation_is_a_format_error, 0, COUNT_OF(samples));
    tcase_add_loop_test(tests, mutants_are_accepted_or_refused_with_a_reason, 0, COUNT_OF(samples));
    tcase_add_test(tests, library_classes_pass_both_verifiers);
    tcase_add_test(tests, a_newer_version_is_refused_by_number);
    tcase_add_test(tests, only_the_boot_loader_gets_injected_fields);
    tcase_add_loop_test(tests, call_sites_are_numbered_in_order, 0, 2);
    tcase_add_loop_test(tests, options_decide_what_is_kept, 0, 2);
    tcase_add_loop_test(tests, a_rebuilt_class_file_is_what_javac_wrote, 0, COUNT_OF(samples));
    tcase_add_test(tests, operands_decode);
    tcase_add_loop_test(tests, switches_find_their_cases, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
