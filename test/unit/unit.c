/* The main function of every unit test program. */
#include "test/unit/unit.h"
#include "base/space.h"
#include "options.h"

int main(void) {
    Error error = {0};
    if (!space_reserve(UNIT_HEAP_SIZE, &error)) fatal("%s", error.message);
    vm_options.java_home = THAW_JAVA_HOME;
    vm_options.max_heap = UNIT_HEAP_SIZE;

    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
