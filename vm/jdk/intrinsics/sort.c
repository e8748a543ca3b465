/* The two steps of DualPivotQuicksort that suit vectors, from libsimdsort.so, which a JDK with those methods has for
 * the purpose. The library's bytecode has dealt with NaN and negative zero, and keeps the choice of pivots and merging.
 */
#include "base/memory.h"
#include "options.h"
#include "vm/jdk/intrinsics/support.h"
#include <cpuid.h>
#include <dlfcn.h>

/* Bytecode sorts for about as long as loading takes before its steps have seen this many elements. */
enum { ELEMENTS_WORTH_LOADING = 1 << 14 };

/* `type` is the code that `newarray` has for it. */
typedef struct {
    void (*sort)(void *elements, int type, int32_t start, int32_t end);
    void (*partition)(void *elements, int type, int32_t start, int32_t end, int32_t *bounds, int32_t first_pivot,
                      int32_t second_pivot);
    bool takes_wide_elements;
} Routines;

static const Routines *loaded;

/* Zen 4 takes over a hundred cycles for the compressing store that the routines for AVX-512 are built on. */
static bool is_zen_4(void) {
    enum { EXTENDED_FAMILY = 0x0a };
    unsigned signature = 0, vendor = 0, unused;
    __get_cpuid_max(0, &vendor);
    __get_cpuid(1, &signature, &unused, &unused, &unused);
    return vendor == signature_AMD_ebx && (signature >> 20 & UINT8_MAX) == EXTENDED_FAMILY;
}

/* A JDK may have been built or linked without the library. */
static void load(void) {
    static Routines routines;
    char *path = memory_format("%s/lib/libsimdsort.so", vm_options.java_home);
    void *library = dlopen(path, RTLD_LAZY);
    free(path);
    if (!library) return;
    const bool is_512 = CPU_HAS(AVX512F) && CPU_HAS(AVX512DQ) && CPU_HAS(AVX512VL) && !is_zen_4();
    routines.takes_wide_elements = is_512;
    routines.sort = dlsym(library, is_512 ? "avx512_sort" : "avx2_sort");
    routines.partition = dlsym(library, is_512 ? "avx512_partition" : "avx2_partition");
    if (routines.sort && routines.partition) __atomic_store_n(&loaded, &routines, __ATOMIC_RELEASE);
}

/* Loading may wait for another thread's, so it takes a frame. The call that does it is refused. */
static void count_towards_loading(int32_t count) {
    static uint64_t seen;
    static bool was_tried;
    if (was_tried || (seen += (uint32_t)count) < ELEMENTS_WORTH_LOADING || !intrinsic_block(NULL, 0)) return;
    if (!__atomic_exchange_n(&was_tried, true, __ATOMIC_RELAXED)) load();
}

/* NULL to refuse. */
static const Routines *routines_for(Ref array, int32_t start, int32_t end) {
    if (start < 0 || !has_range(array, start, end - start) || !CPU_HAS(AVX2)) return NULL;
    const Routines *routines = __atomic_load_n(&loaded, __ATOMIC_ACQUIRE);
    if (!routines) count_towards_loading(end - start);
    return routines && (routines->takes_wide_elements || !type_is_wide(object_class(array)->element_type)) ? routines
                                                                                                           : NULL;
}

/* The range is short. */
IntrinsicResult sort_short_range(__attribute__((unused)) Ref element_class, Ref array,
                                 __attribute__((unused)) int64_t offset, int32_t start, int32_t end) {
    const Routines *routines = routines_for(array, start, end);
    if (!routines) return INTRINSIC_REFUSED;
    routines->sort(array_data(array), type_code(object_class(array)->element_type), start, end);
    return 0;
}

Ref sort_partition(__attribute__((unused)) Ref element_class, Ref array, __attribute__((unused)) int64_t offset,
                   int32_t start, int32_t end, int32_t first_pivot, int32_t second_pivot) {
    const Routines *routines = routines_for(array, start, end);
    if (!routines) return 0;
    const int type = type_code(object_class(array)->element_type);
    const Ref bounds =
        array_for_work(TYPE_INT, 2, (size_t)(end - start) * type_size(object_class(array)->element_type));
    if (bounds) routines->partition(array_data(array), type, start, end, array_data(bounds), first_pivot, second_pivot);
    return bounds;
}
