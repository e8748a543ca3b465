#include "vm/compiler/code_map.h"
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

static const size_t JIT_AREA_SIZE = (size_t)SPACE_STORED_CODE - (size_t)SPACE_JIT_CODE;

typedef struct {
    const CodeRange *ranges;
    uint32_t count;
} RangeList;

static RangeList stored, jitted;
static pthread_mutex_t install_lock = PTHREAD_MUTEX_INITIALIZER;
static uint8_t *writable_area; /* The JIT's area once more, at another address. */
static uint32_t jit_area_used;

void stored_code_adopt(const CodeRange *ranges, uint32_t count) { stored = (RangeList){ranges, count}; }

void stored_code_discard(const CodeRange *ranges, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) GET(code_tables(&ranges[i])->scopes[0].method)->entry = ENTRY_RUNTIME;
}

static bool map_jit_area(void) {
    const int file = memfd_create("thaw-jit", MFD_CLOEXEC);
    if (file < 0) return false;
    void *writable = MAP_FAILED;
    if (!ftruncate(file, (off_t)JIT_AREA_SIZE) && mmap(space_at(SPACE_JIT_CODE), JIT_AREA_SIZE, PROT_READ | PROT_EXEC,
                                                       MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED)
        writable = mmap(NULL, JIT_AREA_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (writable != MAP_FAILED) writable_area = writable;
    return writable_area;
}

/* An outgrown array stays, since a reader may be in it. */
static void publish(CodeRange range) {
    const uint32_t count = jitted.count;
    CodeRange *ranges = (CodeRange *)jitted.ranges;
    if (!(count & (count - 1))) {
        ranges = space_allocate_meta((count ? 2 * count : 1) * sizeof *ranges);
        for (uint32_t i = 0; i < count; i++) ranges[i] = jitted.ranges[i];
    }
    ranges[count] = range;
    __atomic_store_n(&jitted.ranges, ranges, __ATOMIC_RELEASE);
    __atomic_store_n(&jitted.count, count + 1, __ATOMIC_RELEASE);
}

static uint32_t in_place(__attribute__((unused)) const CodePlacement *placement, uint32_t offset) { return offset; }

uint32_t code_map_install(const CompiledMethod *compiled) {
    const uint32_t size = stored_code_size(compiled), tables_size = stored_code_tables_size(compiled);
    uint32_t entry = 0;
    pthread_mutex_lock(&install_lock);
    if ((writable_area || map_jit_area()) && jit_area_used + size <= JIT_AREA_SIZE && space_has_room(tables_size)) {
        entry = SPACE_JIT_CODE + jit_area_used;
        const CodePlacement placement = {.code_offset = entry,
                                         .code = writable_area + jit_area_used,
                                         .tables = space_allocate_meta(tables_size),
                                         .forward = in_place};
        stored_code_place(compiled, &placement);
        publish((CodeRange){entry, size, space_offset(placement.tables)});
        jit_area_used += ALIGN_UP(size, STORED_CODE_ALIGNMENT);
    }
    pthread_mutex_unlock(&install_lock);
    return entry;
}

const CodeRange *code_map_find(uint32_t offset) {
    const RangeList *list = offset >= SPACE_STORED_CODE ? &stored : &jitted;
    uint32_t count = __atomic_load_n(&list->count, __ATOMIC_ACQUIRE);
    const CodeRange *range = __atomic_load_n(&list->ranges, __ATOMIC_ACQUIRE);
    if (!count) return NULL;
    for (; count > 1; count -= count / 2)
        if (range[count / 2].code <= offset) range += count / 2;
    return offset - range->code < range->size ? range : NULL;
}

/* Stack traces pass the same sites again and again. Only stored code is remembered, as it is never freed. */
typedef struct __attribute__((aligned(8))) {
    uint64_t offset : 27, range : 21, record : 16;
} RecentSite;
enum { RECENT_SITE_COUNT = 2048 };
static RecentSite recent_sites[RECENT_SITE_COUNT];

bool code_map_find_site(const uint8_t *return_address, Site *site) {
    const uintptr_t offset = (uintptr_t)return_address - (uintptr_t)space_base;
    RecentSite *slot = &recent_sites[offset % RECENT_SITE_COUNT], recent;
    __atomic_load(slot, &recent, __ATOMIC_RELAXED);
    if (recent.record && SPACE_STORED_CODE + (uintptr_t)recent.offset == offset) {
        site_read(code_tables(&stored.ranges[recent.range]), recent.record, site);
        return true;
    }
    const CodeRange *range = offset < (size_t)SPACE_LOADERS ? code_map_find((uint32_t)offset - 1) : NULL;
    const uint32_t record = range ? site_find(code_tables(range), (uint32_t)offset - range->code) : 0;
    if (!record) return false;
    if (offset > SPACE_STORED_CODE) {
        const size_t index = (size_t)(range - stored.ranges);
        recent = (RecentSite){offset - SPACE_STORED_CODE, index, record};
        if (recent.range == index && recent.record == record) __atomic_store(slot, &recent, __ATOMIC_RELAXED);
    }
    site_read(code_tables(range), record, site);
    return true;
}
