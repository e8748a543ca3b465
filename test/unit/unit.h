/* What a unit test program provides. Before any test runs, the space is reserved with a heap of UNIT_HEAP_SIZE and
 * vm_options.java_home is set. Check forks for each test, so each one starts from that state. */
#pragma once
#include <check.h>

enum { UNIT_HEAP_SIZE = 64 << 20 };

Suite *test_suite(void);
