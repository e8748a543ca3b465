/* The checks of the debug build stop the VM when they should. */
#include "test/unit/unit.h"
#include "vm/core/threads/thread.h"
#include <signal.h>

static MUTEX(RANK_LOADERS) outer, peer;
static MUTEX(RANK_LOADER) inner;
_Static_assert(sizeof outer == sizeof(pthread_mutex_t), "a rank takes no memory");

START_TEST(locks_nest_by_rank_and_end_in_any_order) {
    mutex_lock(&outer);
    ck_assert(mutex_try_lock(&inner) && !mutex_try_lock(&inner));
    mutex_unlock(&outer);
    ck_assert_int_eq(rank_held(), RANK_LOADER);
    mutex_unlock(&inner);
    ck_assert_int_eq(rank_held(), RANK_NONE);
    { NO_COLLECTION(); }
    ASSERT_MAY_COLLECT();
}
END_TEST

START_TEST(an_earlier_rank_is_refused) {
    mutex_lock(&inner);
    mutex_lock(&outer);
}
END_TEST

START_TEST(an_equal_rank_is_refused) {
    mutex_lock(&outer);
    mutex_lock(&peer);
}
END_TEST

START_TEST(nothing_collects_under_a_lock) {
    mutex_lock(&outer);
    ASSERT_MAY_COLLECT();
}
END_TEST

static void forbid_briefly(void) { NO_COLLECTION(); }

START_TEST(an_inner_scope_does_not_end_an_outer_one) {
    NO_COLLECTION();
    forbid_briefly();
    ASSERT_MAY_COLLECT();
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("lock");
    TCase *tests = tcase_create("lock");
    tcase_add_test(tests, locks_nest_by_rank_and_end_in_any_order);
    tcase_add_test_raise_signal(tests, an_earlier_rank_is_refused, SIGABRT);
    tcase_add_test_raise_signal(tests, an_equal_rank_is_refused, SIGABRT);
    tcase_add_test_raise_signal(tests, nothing_collects_under_a_lock, SIGABRT);
    tcase_add_test_raise_signal(tests, an_inner_scope_does_not_end_an_outer_one, SIGABRT);
    suite_add_tcase(suite, tests);
    return suite;
}
