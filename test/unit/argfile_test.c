#include "test/unit/unit.h"
#include "vm/launcher/argfile.h"
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* Checks that the arguments, each followed by '|', spell `expected`, and frees them. */
static void assert_words(Arguments words, const char *expected) {
    char joined[256] = "";
    for (size_t i = 0; i < words.count; i++) {
        snprintf(joined + strlen(joined), sizeof joined - strlen(joined), "%s|", words.items[i]);
        free((void *)words.items[i]);
    }
    free(words.items);
    ck_assert_str_eq(joined, expected);
}

static const struct {
    const char *text, *words;
} files[] = {
    {"", ""},
    {" -a\t-b\f-c\n-d\r\n-e\r-f", "-a|-b|-c|-d|-e|-f|"},
    {"# comment\n-a # another\r\n-b #", "-a|-b|"},
    {"-a#b\n-c", "-c|"},
    {"\"a b\" 'c d' e\" \"f \"it's\" '#'", "a b|c d|e f|it's|#|"},
    {"\"\" a", "|a|"},
    {"c:\\dir \"c:\\\\dir\" \"\\t\\n\\\"\\q\"", "c:\\dir|c:\\dir|\t\n\"q|"},
    {"\"a:\\\n    b:\\\r\n\t\\ c\"", "a:b: c|"},
    {"\"open\n-next", "open|-next|"},
    {"\"ends in \\", "ends in |"},
};

START_TEST(a_file_splits_as_the_java_launcher_splits_it) {
    Arguments words = {0};
    argfile_split(files[_i].text, &words);
    assert_words(words, files[_i].words);
}
END_TEST

static bool read_bytes(const char *bytes, size_t length, Arguments *words, Error *error) {
    const int file = memfd_create("arguments", 0);
    ck_assert_int_eq(write(file, bytes, length), length);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    return argfile_read(path, words, error);
}

START_TEST(a_byte_order_mark_is_no_part_of_the_first_word) {
    static const char text[] = "\xef\xbb\xbf-cp\r\nlib\r\n";
    Arguments words = {0};
    Error error;
    ck_assert(read_bytes(text, sizeof text - 1, &words, &error));
    assert_words(words, "-cp|lib|");
}
END_TEST

START_TEST(an_unusable_file_is_named_with_the_cause) {
    Arguments words = {0};
    Error error;
    ck_assert(!read_bytes("\xff\xfe-\0c\0", 6, &words, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "UTF-16"));
    ck_assert(!argfile_read("/no/such/file", &words, &error));
    ck_assert_str_eq(error.message, "could not open `/no/such/file': No such file or directory");
    ck_assert(!argfile_read("/", &words, &error));
    ck_assert_str_eq(error.message, "could not read `/': Is a directory");
}
END_TEST

START_TEST(a_variable_knows_only_quotes) {
    Arguments words = {0};
    Error error;
    ck_assert(argfile_split_quoted("V", " -Da='b c' \"#\\n\" ", &words, &error));
    ck_assert(!argfile_split_quoted("V", "'open", &words, &error));
    ck_assert_str_eq(error.message, "Unmatched quote in V");
    assert_words(words, "-Da=b c|#\\n|open|");
}
END_TEST

Suite *test_suite(void) {
    Suite *const suite = suite_create("argfile");
    TCase *const tests = tcase_create("all");
    tcase_add_loop_test(tests, a_file_splits_as_the_java_launcher_splits_it, 0, COUNT_OF(files));
    tcase_add_test(tests, a_byte_order_mark_is_no_part_of_the_first_word);
    tcase_add_test(tests, an_unusable_file_is_named_with_the_cause);
    tcase_add_test(tests, a_variable_knows_only_quotes);
    suite_add_tcase(suite, tests);
    return suite;
}
