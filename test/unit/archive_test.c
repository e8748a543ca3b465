#include "jar.h"
#include "jimage.h"
#include "test/unit/image_classes.h"
#include "test/unit/unit.h"

/* A jar with one stored entry. */
typedef struct {
    const char *name, *content, *script, *comment;
    bool zip64;
} JarPlan;

static void put(ByteVec *out, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++) VEC_PUSH(out, i < sizeof value ? (uint8_t)(value >> 8 * i) : 0);
}

static void put_text(ByteVec *out, const char *text) {
    while (text && *text) VEC_PUSH(out, (uint8_t)*text++);
}

static void put_description(ByteVec *out, const JarPlan *plan, size_t extra_length) {
    put(out, 0, 14);
    for (int i = 0; i < 2; i++) put(out, plan->zip64 ? UINT32_MAX : strlen(plan->content), 4);
    put(out, strlen(plan->name), 2);
    put(out, extra_length, 2);
}

static void put_end(ByteVec *out, const JarPlan *plan, size_t directory_start, size_t directory_end) {
    if (plan->zip64) {
        put_text(out, "PK\6\6");
        put(out, 44, 36);
        put(out, directory_end - directory_start, 8);
        put(out, directory_start, 8);
        put_text(out, "PK\6\7");
        put(out, 0, 4);
        put(out, directory_end, 12);
    }
    put_text(out, "PK\5\6");
    put(out, 0, 8);
    put(out, plan->zip64 ? UINT64_MAX : (directory_end - directory_start) | directory_start << 32, 8);
    put(out, plan->comment ? strlen(plan->comment) : 0, 2);
    put_text(out, plan->comment);
}

/* Lasts until the next call. */
static Bytes build_jar(JarPlan plan) {
    static ByteVec out;
    out.count = 0;
    put_text(&out, plan.script);
    const size_t prefix = out.count;
    put_text(&out, "PK\3\4");
    put_description(&out, &plan, 0);
    put_text(&out, plan.name);
    put_text(&out, plan.content);
    const size_t directory = out.count;
    put_text(&out, "PK\1\2");
    put(&out, 0, 2);
    put_description(&out, &plan, plan.zip64 ? 20 : 0);
    put(&out, 0, 14);
    put_text(&out, plan.name);
    if (plan.zip64) put(&out, 16 << 16 | 1, 4);
    for (int i = 0; plan.zip64 && i < 2; i++) put(&out, strlen(plan.content), 8);
    put_end(&out, &plan, directory - prefix, out.count - prefix);
    return (Bytes){out.items, out.count};
}

static JarSurvey survey_of(JarPlan plan) {
    JarSurvey survey;
    Error error;
    ck_assert_msg(jar_survey(build_jar(plan), &survey, &error), "%s", error.message);
    return survey;
}

START_TEST(every_layout_of_a_jar_is_read) {
    JarPlan plan = {"a.txt", "content", .zip64 = _i & 1};
    if (_i & 2) plan.script = "#!/bin/sh\nexec java -jar \"$0\"\n";
    if (_i & 4) plan.comment = "PK\5\6 only looks like the start of an end record";
    ck_assert_uint_eq(survey_of(plan).prefix_size, plan.script ? strlen(plan.script) : 0);
    ByteVec content = {0};
    bool found;
    Error error;
    ck_assert(jar_read_entry_in(build_jar(plan), "A.txt", &content, &found, &error) && !found);
    ck_assert(jar_read_entry_in(build_jar(plan), "a.txt", &content, &found, &error) && found);
    ck_assert(content.count == 7 && !memcmp(content.items, "content", 7));
    free(content.items);
}
END_TEST

START_TEST(a_survey_finds_the_metadata) {
    const JarSurvey plain = survey_of((JarPlan){.name = "a.SF", .content = "1"});
    ck_assert(!plain.is_signed && !plain.has_versions && !plain.index.items && !plain.manifest.items);
    ck_assert(survey_of((JarPlan){.name = "meta-inf/a.sf", .content = ""}).is_signed);
    ck_assert(survey_of((JarPlan){.name = "META-INF/versions/9/A.class", .content = ""}).has_versions);
    const JarSurvey indexed = survey_of((JarPlan){.name = "META-INF/INDEX.LIST", .content = ""});
    ck_assert(indexed.index.items);
    free(indexed.index.items);
}
END_TEST

START_TEST(every_truncated_jar_is_refused) {
    const Bytes jar = build_jar((JarPlan){"a.txt", "content", .zip64 = _i});
    JarSurvey survey;
    Error error;
    for (size_t length = 0; length < jar.length; length++)
        ck_assert(!jar_survey((Bytes){jar.data, length}, &survey, &error));
}
END_TEST

START_TEST(a_deflated_manifest_is_read_from_a_file) {
    ByteVec manifest = {0};
    bool found;
    Error error;
    ck_assert(jar_read_entry(THAW_JAVA_HOME "/lib/jrt-fs.jar", "META-INF/MANIFEST.MF", &manifest, &found, &error) &&
              found);
    ck_assert_mem_eq(manifest.items, "Manifest-Version", 16);
    ck_assert(!jar_read_entry(THAW_JAVA_HOME "/release", "any", &manifest, &found, &error));
    ck_assert(strstr(error.message, "/release: zip END header not found"));
    free(manifest.items);
}
END_TEST

START_TEST(the_image_finds_exactly_its_paths) {
    const Bytes object = image_class_bytes("java/lang/Object");
    ck_assert_uint_eq(read_be32(object.data), 0xCAFEBABE);
    ck_assert(jimage_find("java.base", "java/lang/Object.class", "").data == object.data);
    ck_assert(jimage_find("java.base", "module-info", ".class").data);
    ck_assert(!jimage_find("java.sql", "java/lang/Object", ".class").data);
    for (char name[] = "java/lang/Object?"; name[16] < 127; name[16]++)
        ck_assert(!jimage_find("java.base", name, ".class").data);
}
END_TEST

START_TEST(a_truncated_image_is_refused) {
    enum { LOCATION_SIZE = 12 };
    struct {
        uint32_t header[7], redirect, location_offset;
        uint8_t location[LOCATION_SIZE];
        char strings[36];
    } image = {{0xCAFEDADA, 0x10000, 0, 1, 1, LOCATION_SIZE, sizeof image.strings},
               UINT32_MAX,
               0,
               {1 << 3, 1, 2 << 3, 11, 3 << 3, 21, 4 << 3, 28, 6 << 3, 0},
               "\0java.base\0java/lang\0Object\0class"};
    Error error;
    for (size_t length = 0; length < sizeof image; length++)
        ck_assert(!jimage_adopt((Bytes){(uint8_t *)&image, length}, &error));
    const Bytes whole = {(uint8_t *)&image, sizeof image};
    ck_assert(jimage_adopt(whole, &error) && jimage_find("java.base", "java/lang/Object", ".class").data);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("archive");
    TCase *tests = tcase_create("archive");
    tcase_add_loop_test(tests, every_layout_of_a_jar_is_read, 0, 8);
    tcase_add_test(tests, a_survey_finds_the_metadata);
    tcase_add_loop_test(tests, every_truncated_jar_is_refused, 0, 2);
    tcase_add_test(tests, a_deflated_manifest_is_read_from_a_file);
    tcase_add_test(tests, the_image_finds_exactly_its_paths);
    tcase_add_test(tests, a_truncated_image_is_refused);
    suite_add_tcase(suite, tests);
    return suite;
}
