#include "vm/code/code_map.h"
#include "base/extents.h"
#include "base/lock.h"
#include "loader.h"
#include "options.h"
#include "vm/code/machine.h"
#include "vm/code/perf_map.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/thread.h"
#include <sys/mman.h>
#include <sys/param.h>

static const size_t JIT_AREA_SIZE = (size_t)SPACE_STORED_CODE - (size_t)SPACE_JIT_CODE;

/* No two methods share a line of the JIT's area, so a table can say whose each line is. */
enum { LINE_SIZE = 64 };
typedef LINK(JitCode) CodeLink;

static const CodeRange *stored_ranges;
static uint32_t stored_count;
static MUTEX(RANK_CODE) install_lock;
static uint8_t *writable_area; /* The JIT's area once more, at another address. */
static CodeLink *lines;
static VEC(JitCode *) installed;
static Extents free_code;
static uint32_t fresh_start; /* In the area. All that follows is free, and is not among those. */
static uint32_t used, peak_used, committed;
static uint32_t generation;

/* Stack traces and exceptions pass the same sites again and again. Freeing code forgets them all. */
typedef struct __attribute__((aligned(8))) {
    uint64_t offset : 28, range : 20, record : 16; /* From the JIT's area; among the stored ranges; in the tables. */
} RecentSite;
_Static_assert((size_t)SPACE_LOADERS - (size_t)SPACE_JIT_CODE <= 1 << 28, "a recent site can lie in any code");
enum { RECENT_SITE_COUNT = 2048 };
static RecentSite recent_sites[RECENT_SITE_COUNT];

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

size_t code_map_capacity(void) { return MIN(vm_options.code_area_size, JIT_AREA_SIZE) / LINE_SIZE * LINE_SIZE; }

CodeUsage code_map_usage(void) {
    mutex_lock(&install_lock);
    const CodeUsage usage = {used, peak_used, committed, code_map_capacity()};
    mutex_unlock(&install_lock);
    return usage;
}

void code_map_reset_peak(void) {
    mutex_lock(&install_lock);
    peak_used = used;
    mutex_unlock(&install_lock);
}

bool code_map_has_room(uint32_t room) {
    mutex_lock(&install_lock);
    const bool has_room = room <= code_map_capacity() - fresh_start || extents_have(&free_code, room);
    mutex_unlock(&install_lock);
    return has_room;
}

/* Freed memory goes first, as it is resident already. */
static uint32_t take_room(uint32_t room) {
    uint32_t entry = extents_take(&free_code, room);
    if (!entry && room > code_map_capacity() - fresh_start) return 0;
    if (!entry) {
        entry = SPACE_JIT_CODE + fresh_start;
        fresh_start += room;
        committed = MAX(committed, fresh_start);
    }
    used += room;
    peak_used = MAX(peak_used, used);
    return entry;
}

/* So that a version which is larger than any before it can have the area's whole end. */
static void join_free_room(void) {
    extents_join(&free_code);
    const Extent *last = free_code.free.count ? &free_code.free.items[free_code.free.count - 1] : NULL;
    if (!last || last->start + last->size != SPACE_JIT_CODE + fresh_start) return;
    fresh_start -= last->size;
    free_code.free.count--;
}

/* A direct call passes no method, so it cannot go to the runtime when its callee has lost its code. Each has room
 * after the caller's code for a forwarder that passes it, which thus comes and goes with the caller. */
static uint32_t forwarder_offset(uint32_t code_size, uint32_t index) {
    return code_size + index * TARGET_FORWARDER_SIZE;
}
static DirectCall *direct_calls(JitCode *code) { return (DirectCall *)(code->constants + code->constant_count); }

static void link_direct_calls(JitCode *code) {
    for (uint32_t i = 0; i < code->call_count; i++) {
        const DirectCall call = direct_calls(code)[i];
        uint32_t target = __atomic_load_n(&GET(call.callee)->entry, __ATOMIC_ACQUIRE);
        if (target == ENTRY_RUNTIME) {
            target = code->range.code + forwarder_offset(code->range.size, i);
            target_write_forwarder(writable_at(target), target, GET(call.callee));
        }
        const uint32_t at = code->range.code + call.at, distance = target - (at + (uint32_t)sizeof distance);
        memcpy(writable_at(at), &distance, sizeof distance);
    }
}

/* Gives their count. `calls` may be NULL. */
static uint32_t list_direct_calls(const CompiledMethod *compiled, DirectCall *calls) {
    uint32_t count = 0;
    for (size_t i = 0; i < compiled->relocations.count; i++) {
        const Relocation *relocation = &compiled->relocations.items[i];
        if (relocation->kind != RELOCATE_CALL) continue;
        if (calls) calls[count] = (DirectCall){relocation->at, {relocation->target}};
        count++;
    }
    return count;
}

uint32_t code_map_room_for(const CompiledMethod *compiled) {
    return ALIGN_UP(forwarder_offset(stored_code_size(compiled), list_direct_calls(compiled, NULL)), LINE_SIZE);
}

static uint32_t current_entry(__attribute__((unused)) const CodePlacement *placement, const Method *callee) {
    return callee->entry;
}

uint32_t code_map_install(const CompiledMethod *compiled, const CodeConstants *constants) {
    const uint32_t room = code_map_room_for(compiled), call_count = list_direct_calls(compiled, NULL);
    const size_t tables_start = sizeof(JitCode) + constants->count * sizeof(Ref) + call_count * sizeof(DirectCall);
    const size_t record_size = ALIGN_UP(tables_start + stored_code_tables_size(compiled), 8);
    mutex_lock(&install_lock);
    const bool may_install = (writable_area || map_jit_area()) && space_can_lend(record_size);
    const uint32_t entry = may_install ? take_room(room) : 0;
    JitCode *code = entry ? space_borrow(record_size) : NULL;
    if (code) VEC_PUSH(&installed, code);
    mutex_unlock(&install_lock);
    if (!code) return 0;
    uint8_t *tables = (uint8_t *)code + tables_start;
    *code = (JitCode){.range = {entry, stored_code_size(compiled), space_offset(tables)},
                      .room = room,
                      .record_size = (uint32_t)record_size,
                      .call_count = call_count,
                      .constant_count = (uint32_t)constants->count};
    for (size_t i = 0; i < constants->count; i++) code->constants[i] = constants->items[i];
    stored_code_place(compiled, &(CodePlacement){.code_offset = entry,
                                                 .code = writable_at(entry),
                                                 .tables = tables,
                                                 .forward = in_place,
                                                 .entry_of = current_entry});
    list_direct_calls(compiled, direct_calls(code));
    link_direct_calls(code);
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
    const uint32_t record_size = code->record_size;
    extents_give(&free_code, code->range.code, code->room);
    used -= code->room;
    if (code->anchor) root_release(code->anchor);
    set_lines(&code->range, NULL);
    space_give_back(memset(code, 0, record_size), record_size);
}

void code_map_free_if(bool (*is_unwanted)(JitCode *code)) {
    ASSERT_WORLD_STOPPED();
    size_t count = 0;
    for (size_t i = 0; i < installed.count; i++) {
        JitCode *code = installed.items[i];
        is_unwanted(code) ? release(code) : (void)(installed.items[count++] = code);
    }
    if (count == installed.count) return;
    installed.count = count;
    generation++;
    memset(recent_sites, 0, sizeof recent_sites);
    for (size_t i = 0; i < count; i++) link_direct_calls(installed.items[i]);
    join_free_room();
}

static bool has_dead_method(JitCode *code) { return method_keeper(code_method(&code->range))->is_dead; }

void code_map_forget_dead(void) { code_map_free_if(has_dead_method); }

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
    const CodeTables *tables = code_tables(code_map_find(entry));
    if (!tables->has_head || tables->is_invalid || head == *(const uint64_t *)space_at(entry)) return true;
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
    for (uint32_t i = 0; i < stored_count; i++) {
        enum { AHEAD = 16 }; /* Each visit reads tables that are in no cache. */
        if (i + AHEAD < stored_count) __builtin_prefetch(code_tables(&stored_ranges[i + AHEAD]));
        rewrite(&stored_ranges[i], space_at(stored_ranges[i].code), context);
    }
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

bool code_map_find_site(uintptr_t offset, Site *site) {
    RecentSite *slot = &recent_sites[offset % RECENT_SITE_COUNT], recent;
    __atomic_load(slot, &recent, __ATOMIC_RELAXED);
    if (recent.record && SPACE_JIT_CODE + (uintptr_t)recent.offset == offset) {
        const CodeRange *range =
            offset > SPACE_STORED_CODE ? &stored_ranges[recent.range] : &code_map_find_jit((uint32_t)offset - 1)->range;
        site_read(code_tables(range), recent.record, site);
        return true;
    }
    const CodeRange *range = offset < (size_t)SPACE_LOADERS ? code_map_find((uint32_t)offset - 1) : NULL;
    const uint32_t record = range ? site_find(code_tables(range), (uint32_t)offset - range->code) : 0;
    if (!record) return false;
    const size_t index = offset > SPACE_STORED_CODE ? (size_t)(range - stored_ranges) : 0;
    recent = (RecentSite){offset - SPACE_JIT_CODE, index, record};
    if (recent.range == index && recent.record == record) __atomic_store(slot, &recent, __ATOMIC_RELAXED);
    site_read(code_tables(range), record, site);
    return true;
}
