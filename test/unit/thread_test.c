#include "test/unit/unit.h"
#include "vm/core/threads/thread_private.h"
#include <pthread.h>

/* Gives the record that the thread had, or NULL. */
static void *come_and_go(__attribute__((unused)) void *argument) {
    Thread *t = thread_adopt(true);
    if (t) thread_detach(t);
    return t;
}

static bool another_thread_is_admitted(void) {
    pthread_t other;
    void *record;
    ck_assert_int_eq(pthread_create(&other, NULL, come_and_go, NULL), 0);
    ck_assert_int_eq(pthread_join(other, &record), 0);
    return record;
}

START_TEST(a_thread_past_the_limit_is_refused_until_one_ends) {
    threads_limit = 1;
    Thread *only = thread_adopt(true);
    ck_assert_ptr_nonnull(only);
    ck_assert(!another_thread_is_admitted());
    ck_assert_uint_eq(thread_counts().started, 1);
    thread_detach(only);
    ck_assert(another_thread_is_admitted());
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("thread");
    TCase *tests = tcase_create("records");
    tcase_add_test(tests, a_thread_past_the_limit_is_refused_until_one_ends);
    suite_add_tcase(suite, tests);
    return suite;
}
