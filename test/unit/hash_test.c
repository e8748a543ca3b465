#include "base/hash.h"
#include "base/memory.h"
#include "test/unit/unit.h"
#include <pthread.h>

enum { MANY = 20000 };

/* Few distinct hashes make long clusters, which wrap around the table's end at some of the sizes tried. */
static uint32_t distinct_hashes;
static uint32_t hash_of(uint32_t value) { return value % MANY % distinct_hashes; }

static int occurrences(const HashTable *table, uint32_t wanted) {
    int count = 0;
    FOR_HASHED(value, table, hash_of(wanted)) count += value == wanted;
    return count;
}

static HashTable *filled(uint32_t count) {
    HashTable *table = hash_format(memory_allocate(hash_size_for(count)), count);
    for (uint32_t value = 1; value <= count; value++) hash_add(table, hash_of(value), value);
    return table;
}

START_TEST(no_table_is_an_empty_one) {
    ck_assert(!hash_first(NULL, 1) && !hash_next(NULL, &(uint32_t){0}) && !hash_has_room(NULL, 0));
    FOR_HASHED(value, NULL, 1) ck_abort_msg("found %u", value);
    hash_sweep(NULL, NULL);
}
END_TEST

START_TEST(growing_keeps_every_value) {
    distinct_hashes = MANY;
    HashTable *table = NULL;
    for (uint32_t value = 1; value < MANY; value++) hash_insert(&table, value, value);
    uint64_t found = 0, listed = 0;
    for (uint32_t value = 1; value < MANY; value++) found += hash_first(table, value) == value;
    for (uint32_t index = 0, value; (value = hash_next(table, &index));) listed += value;
    ck_assert_uint_eq(found, MANY - 1);
    ck_assert_uint_eq(listed, (uint64_t)MANY * (MANY - 1) / 2);
    ck_assert(!hash_first(table, MANY));
    free(table);
}
END_TEST

START_TEST(removing_any_value_leaves_the_others) {
    for (distinct_hashes = 1; distinct_hashes < 9; distinct_hashes++) {
        for (uint32_t count = 1; count < 20; count++) {
            for (uint32_t gone = 1; gone <= count; gone++) {
                HashTable *table = filled(count);
                hash_remove(table, hash_of(gone), gone);
                bool is_right = table->count == count - 1;
                for (uint32_t value = 1; value <= count; value++)
                    is_right &= occurrences(table, value) == (value != gone);
                ck_assert_msg(is_right, "%u of %u with %u hashes", gone, count, distinct_hashes);
                free(table);
            }
        }
    }
}
END_TEST

static uint32_t doomed; /* A bit for each value. */
static uint32_t move_or_drop(uint32_t value) { return doomed >> (value - 1) & 1 ? 0 : value + MANY; }

START_TEST(a_sweep_moves_or_drops_each_value_once) {
    enum { COUNT = 10 };
    for (distinct_hashes = 1; distinct_hashes <= COUNT; distinct_hashes++) {
        bool is_right = true;
        for (doomed = 0; doomed < 1 << COUNT; doomed++) {
            HashTable *table = filled(COUNT);
            hash_sweep(table, move_or_drop);
            is_right &= table->count == COUNT - (uint32_t)__builtin_popcount(doomed);
            for (uint32_t value = 1; value <= COUNT; value++)
                is_right &= !occurrences(table, value) && occurrences(table, value + MANY) == !!move_or_drop(value);
            free(table);
        }
        ck_assert_msg(is_right, "with %u hashes", distinct_hashes);
    }
}
END_TEST

START_TEST(replacing_changes_one_value) {
    distinct_hashes = 1;
    HashTable *table = filled(3);
    hash_replace(table, 0, 2, 7);
    ck_assert(occurrences(table, 1) && !occurrences(table, 2) && occurrences(table, 3) && occurrences(table, 7));
    free(table);
}
END_TEST

static HashLink shared;
static uint32_t last_added;

static void *add_many(void *result) {
    for (uint32_t value = 1; value <= MANY; value++) {
        hash_insert_shared(&shared, value, value);
        __atomic_store_n(&last_added, value, __ATOMIC_RELEASE);
    }
    return result;
}

START_TEST(a_reader_needs_no_lock_while_the_table_grows) {
    ck_assert(space_reserve(0, &(Error){0}));
    pthread_t writer;
    ck_assert(!pthread_create(&writer, NULL, add_many, NULL));
    bool is_right = true;
    for (uint32_t last = 0; last < MANY;) {
        last = __atomic_load_n(&last_added, __ATOMIC_ACQUIRE);
        const uint32_t next = hash_first(GET_ACQUIRE(shared), last + 1);
        is_right &= hash_first(GET_ACQUIRE(shared), last) == last && (!next || next == last + 1);
    }
    pthread_join(writer, NULL);
    ck_assert(is_right);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("hash");
    TCase *tests = tcase_create("hash");
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, no_table_is_an_empty_one);
    tcase_add_test(tests, growing_keeps_every_value);
    tcase_add_test(tests, removing_any_value_leaves_the_others);
    tcase_add_test(tests, a_sweep_moves_or_drops_each_value_once);
    tcase_add_test(tests, replacing_changes_one_value);
    tcase_add_test(tests, a_reader_needs_no_lock_while_the_table_grows);
    suite_add_tcase(suite, tests);
    return suite;
}
