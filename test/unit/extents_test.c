#include "base/extents.h"
#include "test/unit/unit.h"

enum { START = 64, BLOCK = 8, BLOCKS = 5 };

START_TEST(blocks_come_back_whole_in_any_order) {
    for (uint32_t stride = 1; stride < BLOCKS; stride++) {
        Extents extents = {0};
        for (uint32_t i = 0; i < BLOCKS; i++) extents_give(&extents, START + i * stride % BLOCKS * BLOCK, BLOCK);
        ck_assert(!extents_have(&extents, BLOCK + 1));
        extents_join(&extents);
        ck_assert_uint_eq(extents_take(&extents, BLOCK), START);
        ck_assert_uint_eq(extents_take(&extents, (BLOCKS - 1) * BLOCK), START + BLOCK);
        ck_assert_uint_eq(extents_take(&extents, 1), 0);
        free(extents.free.items);
    }
}
END_TEST

START_TEST(a_block_in_use_keeps_its_neighbours_apart) {
    Extents extents = {0};
    extents_give(&extents, START + 2 * BLOCK, 2 * BLOCK);
    extents_give(&extents, START, BLOCK);
    extents_join(&extents);
    ck_assert_uint_eq(extents_take(&extents, 3 * BLOCK), 0);
    ck_assert_uint_eq(extents_take(&extents, 2 * BLOCK), START + 2 * BLOCK);
    ck_assert_uint_eq(extents_take(&extents, BLOCK), START);
    free(extents.free.items);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("extents");
    TCase *tests = tcase_create("extents");
    tcase_add_test(tests, blocks_come_back_whole_in_any_order);
    tcase_add_test(tests, a_block_in_use_keeps_its_neighbours_apart);
    suite_add_tcase(suite, tests);
    return suite;
}
