#include "vm/code/code_map.h"
#include "base/extents.h"
#include "loader.h"
#include "options.h"
#include "vm/code/machine.h"
#include "vm/code/perf_map.h"
#include <pthread.h>
#include <sys/mman.h>

static const size_t JIT_AREA_SIZE = (size_t)SPACE_STORED_CODE - (size_t)SPACE_JIT_CODE;

/* No two methods share a line of the JIT's area, so a table can say whose each line is. */
enum { LINE_SIZE = 64 };
typedef LINK(JitCode) CodeLink;

/* Other code may call a method's entry directly, and nothing lists those calls. So freed code leaves its first line
 * behind, which sends them on, until the method itself dies. */
typedef struct {
    uint32_t entry;
    MethodLink method;
} Forwarder;

static const CodeRange *stored_ranges;
static uint32_t stored_count;
static pthread_mutex_t install_lock = PTHREAD_MUTEX_INITIALIZER;
static uint8_t *writable_area; /* The JIT's area once more, at another address. */
static CodeLink *lines;
static VEC(JitCode *) installed;
static VEC(Forwarder) forwarders;
static Extents free_code;
static uint32_t used_end = SPACE_JIT_CODE; /* No code has ever lain past this offset. */
static uint32_t generation;

void stored_code_adopt(const CodeRange *ranges, uint32_t count) {
    stored_ranges = ranges;
    stored_count = count;
    if (vm_options.perf_map) perf_map_add_stored(ranges, count);
}

void stored_code_discard(const CodeRange *ranges, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) code_method(&ranges[i])->entry = ENTRY_RUNTIME;
}

/* Moving no bytes of a shared mapping maps it a second time. */
static bool map_jit_area(void) {
    void *const code = space_at(SPACE_JIT_CODE), *const writable =
                                                     mmap(NULL, JIT_AREA_SIZE, PROT_READ | PROT_WRITE,
                                                          MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (writable == MAP_FAILED) return false;
    if (mremap(writable, 0, JIT_AREA_SIZE, MREMAP_MAYMOVE | MREMAP_FIXED, code) == MAP_FAILED ||
        mprotect(code, JIT_AREA_SIZE, PROT_READ | PROT_EXEC)) {
        munmap(writable, JIT_AREA_SIZE);
        return false;
    }
    writable_area = writable;
    lines = memory_allocate(JIT_AREA_SIZE / LINE_SIZE * sizeof *lines);
    return true;
}

static CodeLink *line_at(uint32_t offset) { return &lines[(offset - SPACE_JIT_CODE) / LINE_SIZE]; }
static uint8_t *writable_at(uint32_t offset) { return writable_area + (offset - SPACE_JIT_CODE); }

static void set_lines(const CodeRange *range, JitCode *code) {
    for (uint32_t offset = 0; offset < range->size; offset += LINE_SIZE) SET(*line_at(range->code + offset), code);
}

static uint32_t in_place(__attribute__((unused)) const CodePlacement *placement, uint32_t offset) { return offset; }

/* Freed memory goes first, as it is resident already. */
static uint32_t take_room(uint32_t size) {
    const uint32_t reused = extents_take(&free_code, size);
    if (reused || size > SPACE_STORED_CODE - used_end) return reused;
    used_end += size;
    return used_end - size;
}

uint32_t code_map_install(const CompiledMethod *compiled, const CodeConstants *constants) {
    const uint32_t size = stored_code_size(compiled);
    const size_t record_size =
        ALIGN_UP(sizeof(JitCode) + constants->count * sizeof(Ref) + stored_code_tables_size(compiled), 8);
    pthread_mutex_lock(&install_lock);
    const bool may_install = (writable_area || map_jit_area()) && space_can_lend(record_size);
    const uint32_t entry = may_install ? take_room(ALIGN_UP(size, LINE_SIZE)) : 0;
    JitCode *code = entry ? space_borrow(record_size) : NULL;
    if (code) VEC_PUSH(&installed, code);
    pthread_mutex_unlock(&install_lock);
    if (!code) return 0;
    uint8_t *tables = (uint8_t *)(code->constants + constants->count);
    *code = (JitCode){.range = {entry, size, space_offset(tables)},
                      .record_size = (uint32_t)record_size,
                      .constant_count = (uint32_t)constants->count};
    for (size_t i = 0; i < constants->count; i++) code->constants[i] = constants->items[i];
    stored_code_place(
        compiled,
        &(CodePlacement){.code_offset = entry, .code = writable_at(entry), .tables = tables, .forward = in_place});
    set_lines(&code->range, code);
    if (vm_options.perf_map) perf_map_add(&code->range);
    return entry;
}

JitCode *code_map_find_jit(uint32_t offset) {
    return lines && offset >= SPACE_JIT_CODE && offset < SPACE_STORED_CODE ? GET(*line_at(offset)) : NULL;
}

JitCode *const *code_map_list(size_t *count) {
    *count = installed.count;
    return installed.items;
}

uint32_t code_map_generation(void) { return generation; }

static void release(JitCode *code) {
    const CodeRange *range = &code->range;
    const uint32_t kept = code_tables(range)->is_osr || method_keeper(code_method(range))->is_dead ? 0 : LINE_SIZE;
    const uint32_t freed = ALIGN_UP(range->size, LINE_SIZE) - kept, record_size = code->record_size;
    if (kept) VEC_PUSH(&forwarders, (Forwarder){range->code, {space_offset(code_method(range))}});
    if (freed) extents_give(&free_code, range->code + kept, freed);
    set_lines(range, NULL);
    space_give_back(memset(code, 0, record_size), record_size);
}

void code_map_free_if(bool (*is_unwanted)(JitCode *code)) {
    size_t count = 0;
    for (size_t i = 0; i < installed.count; i++) {
        JitCode *code = installed.items[i];
        is_unwanted(code) ? release(code) : (void)(installed.items[count++] = code);
    }
    if (count == installed.count) return;
    installed.count = count;
    generation++;
    for (const Forwarder *each = forwarders.items; each < forwarders.items + forwarders.count; each++)
        target_write_forwarder(writable_at(each->entry), each->entry, GET(each->method));
    extents_join(&free_code);
    space_join_free();
}

static bool has_dead_method(JitCode *code) { return method_keeper(code_method(&code->range))->is_dead; }

void code_map_forget_dead(void) {
    for (size_t i = forwarders.count; i--;) {
        if (!method_keeper(GET(forwarders.items[i].method))->is_dead) continue;
        extents_give(&free_code, forwarders.items[i].entry, LINE_SIZE);
        forwarders.items[i] = forwarders.items[--forwarders.count];
    }
    code_map_free_if(has_dead_method);
}

/* The file's page gives way to a changed copy in one step, and is at no time both writable and executable. */
static bool rewrite_stored_head(uint32_t entry, uint64_t head) {
    uint8_t *page = space_at(entry / PAGE_BYTES * PAGE_BYTES);
    uint8_t *copy = mmap(NULL, PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED) return false;
    memcpy(copy, page, PAGE_BYTES);
    memcpy(copy + entry % PAGE_BYTES, &head, sizeof head);
    if (!mprotect(copy, PAGE_BYTES, PROT_READ | PROT_EXEC) &&
        mremap(copy, PAGE_BYTES, PAGE_BYTES, MREMAP_MAYMOVE | MREMAP_FIXED, page) != MAP_FAILED)
        return true;
    munmap(copy, PAGE_BYTES);
    return false;
}

bool code_map_rewrite_head(uint32_t entry, uint64_t head) {
    if (!code_tables(code_map_find(entry))->has_head) return true;
    if (entry >= SPACE_STORED_CODE) return rewrite_stored_head(entry, head);
    __atomic_store_n((uint64_t *)writable_at(entry), head, __ATOMIC_RELEASE);
    return true;
}

static void protect_stored(int protection) {
    const CodeRange *last = &stored_ranges[stored_count - 1];
    if (mprotect(space_at(SPACE_STORED_CODE), last->code + last->size - SPACE_STORED_CODE, protection))
        fatal("cannot change the protection of stored code: %m");
}

void code_map_rewrite(bool with_stored, void (*rewrite)(const CodeRange *range, uint8_t *code, void *context),
                      void *context) {
    for (size_t i = 0; i < installed.count; i++)
        rewrite(&installed.items[i]->range, writable_at(installed.items[i]->range.code), context);
    if (!with_stored || !stored_count) return;
    protect_stored(PROT_READ | PROT_WRITE);
    for (uint32_t i = 0; i < stored_count; i++) rewrite(&stored_ranges[i], space_at(stored_ranges[i].code), context);
    protect_stored(PROT_READ | PROT_EXEC);
}

static const CodeRange *nearest_stored(uint32_t offset) {
    const CodeRange *range = stored_count ? stored_ranges : NULL;
    for (uint32_t count = stored_count; count > 1; count -= count / 2)
        if (range[count / 2].code <= offset) range += count / 2;
    return range;
}

const CodeRange *code_map_find(uint32_t offset) {
    const JitCode *jit = code_map_find_jit(offset);
    const CodeRange *range = offset >= SPACE_STORED_CODE ? nearest_stored(offset) : jit ? &jit->range : NULL;
    return range && offset - range->code < range->size ? range : NULL;
}

/* Stack traces pass the same sites again and again. Only stored code is remembered, as it is never freed. */
typedef struct __attribute__((aligned(8))) {
    uint64_t offset : 27, range : 21, record : 16;
} RecentSite;
enum { RECENT_SITE_COUNT = 2048 };
static RecentSite recent_sites[RECENT_SITE_COUNT];

bool code_map_find_site(uintptr_t offset, Site *site) {
    RecentSite *slot = &recent_sites[offset % RECENT_SITE_COUNT], recent;
    __atomic_load(slot, &recent, __ATOMIC_RELAXED);
    if (recent.record && SPACE_STORED_CODE + (uintptr_t)recent.offset == offset) {
        site_read(code_tables(&stored_ranges[recent.range]), recent.record, site);
        return true;
    }
    const CodeRange *range = offset < (size_t)SPACE_LOADERS ? code_map_find((uint32_t)offset - 1) : NULL;
    const uint32_t record = range ? site_find(code_tables(range), (uint32_t)offset - range->code) : 0;
    if (!record) return false;
    if (offset > SPACE_STORED_CODE) {
        const size_t index = (size_t)(range - stored_ranges);
        recent = (RecentSite){offset - SPACE_STORED_CODE, index, record};
        if (recent.range == index && recent.record == record) __atomic_store(slot, &recent, __ATOMIC_RELAXED);
    }
    site_read(code_tables(range), record, site);
    return true;
}
