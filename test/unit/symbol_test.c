#include "segment.h"
#include "symbol.h"
#include "test/unit/unit.h"
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NAME_COUNT = 20000 };

static void *intern_many(void *results) {
    for (int i = 0; i < NAME_COUNT; i++) {
        char name[16];
        ((const Symbol **)results)[i] = symbol_intern(name, (size_t)snprintf(name, sizeof name, "name%d", i));
    }
    return NULL;
}

START_TEST(equal_bytes_give_one_symbol) {
    ck_assert(!symbol_find(NULL, "java", 4));
    const Symbol *symbol = symbol_intern("java/lang", 4);
    ck_assert_str_eq(symbol->text, "java");
    ck_assert(symbol == SYMBOL("java") && symbol == symbol_find(NULL, "java", 4) && symbol != SYMBOL("jav"));
    ck_assert_int_eq(SYMBOL("")->length, 0);
}
END_TEST

START_TEST(a_symbol_dies_with_its_last_holder) {
    SymbolHolder first = {0}, second = {0}, heir = {0};
    const Symbol *shared = symbol_of_for(&first, "shared"), *lasting = symbol_of_for(&first, "lasting");
    symbol_of_for(&first, "own");
    ck_assert(shared == symbol_of_for(&second, "shared") && lasting == symbol_of("lasting"));
    symbol_hand_over(&second, &heir);
    symbol_release(&first);
    symbol_release(&second);
    ck_assert(!symbol_find(&first, "own", 3) && symbol_find(&heir, "shared", 6) == shared);
    symbol_release(&heir);
    ck_assert(!symbol_find(&first, "shared", 6) && symbol_find(&first, "lasting", 7) == lasting);
    ck_assert_str_eq(lasting->text, "lasting");
}
END_TEST

static void *hold_many(__attribute__((unused)) void *unused) {
    LOCAL_SYMBOLS(held);
    for (int i = 0; i < 10 * NAME_COUNT; i++) {
        char name[16];
        snprintf(name, sizeof name, "name%d", i % NAME_COUNT);
        if (strcmp(symbol_of_for(&held, name)->text, name) != 0) ck_abort_msg("%s has another text", name);
        if (i % 999 == 0) symbol_release(&held);
    }
    return NULL;
}

START_TEST(racing_holders_leave_nothing_behind) {
    pthread_t thread;
    ck_assert(!pthread_create(&thread, NULL, hold_many, NULL));
    hold_many(NULL);
    pthread_join(thread, NULL);
    ck_assert(!symbol_held_size() && space_lent() <= PAGE_BYTES);
}
END_TEST

START_TEST(racing_threads_agree_while_the_table_grows) {
    static const Symbol *own[NAME_COUNT], *other[NAME_COUNT];
    pthread_t thread;
    ck_assert(!pthread_create(&thread, NULL, intern_many, other));
    intern_many(own);
    pthread_join(thread, NULL);
    ck_assert(!memcmp(own, other, sizeof own));
    ck_assert(own[0] == symbol_of("name0") && own[0] != own[1]);
}
END_TEST

/* Only interning gives a hash, and a table must be adopted before any, so a child process does it. */
static uint32_t hash_of(const char *text) {
    int ends[2];
    uint32_t hash;
    ck_assert(!pipe(ends));
    if (!fork()) _exit(write(ends[1], &symbol_of(text)->hash, sizeof hash) != sizeof hash);
    ck_assert(read(ends[0], &hash, sizeof hash) == sizeof hash && wait(NULL) > 0);
    return hash;
}

START_TEST(stored_symbols_come_first) {
    Symbol *stored = space_allocate_meta(sizeof *stored + sizeof "stored");
    stored->hash = hash_of("stored");
    stored->length = (uint16_t)snprintf(stored->text, sizeof "stored", "stored");
    HashLink table = {0};
    hash_insert_shared(&table, stored->hash, space_offset(stored));
    symbol_adopt_stored(GET(table));
    ck_assert(symbol_of("stored") == stored);
    ck_assert(symbol_of("added") == symbol_find(NULL, "added", 5));
}
END_TEST

START_TEST(segments_start_small_and_take_any_size) {
    SegmentList list = {0};
    ck_assert(!segment_allocate(&list, 0));
    const char *first = segment_allocate(&list, 1), *second = segment_allocate(&list, 1);
    ck_assert(second == first + 4 && space_meta_used() <= 1024);
    const size_t large = 1 << 20;
    const char *block = segment_allocate(&list, large);
    ck_assert(block + large <= (char *)GET(list.newest) + GET(list.newest)->size && !block[large - 1]);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("symbol");
    TCase *tests = tcase_create("symbol");
    tcase_add_test(tests, equal_bytes_give_one_symbol);
    tcase_add_test(tests, a_symbol_dies_with_its_last_holder);
    tcase_add_test(tests, racing_holders_leave_nothing_behind);
    tcase_add_test(tests, racing_threads_agree_while_the_table_grows);
    tcase_add_test(tests, stored_symbols_come_first);
    tcase_add_test(tests, segments_start_small_and_take_any_size);
    suite_add_tcase(suite, tests);
    return suite;
}
