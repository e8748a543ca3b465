#include "vm/code/perf_map.h"
#include "vm/classfile/names.h"
#include "vm/code/code_map.h"
#include "vm/code/machine.h"
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define AS_NAME(name) #name,
static const char stub_names[STUB_COUNT][20] = {STUBS(AS_NAME)};

static int file;

static void add_line(uint32_t offset, uint32_t size, const char *name, const char *kind) {
    if (file >= 0) dprintf(file, "%lx %x %s [%s]\n", (uintptr_t)space_base + offset, size, name, kind);
}

static uint32_t stub_end(Stub stub) {
    uint32_t end = SPACE_JIT_CODE;
    for (int other = 0; other < STUB_COUNT; other++)
        if (target_stub_offset(other) > target_stub_offset(stub) && target_stub_offset(other) < end)
            end = target_stub_offset(other);
    return end;
}

/* Anyone can make a file or a link of that name, so only a new file will do. */
static void create_file(void) {
    char *const path = memory_format("/tmp/perf-%d.map", getpid());
    unlink(path);
    file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) fprintf(stderr, "Thaw warning: cannot create %s: %s\n", path, strerror(errno));
    free(path);
    for (int stub = 0; stub < STUB_COUNT; stub++)
        add_line(target_stub_offset(stub), stub_end(stub) - target_stub_offset(stub), stub_names[stub], "stub");
}

void perf_map_add(const CodeRange *range) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_file);
    const CodeTables *tables = code_tables(range);
    const char *kind = range->code >= SPACE_STORED_CODE ? (tables->is_stored_hot ? "stored hot" : "stored")
                       : tables->is_osr                 ? "loop"
                       : tables->is_hot                 ? "jit"
                                                        : "baseline";
    const Method *method = code_method(range);
    char *const name = memory_format("%s.%s%s", CLASS_JAVA_NAME(GET(method->owner)), GET(method->name)->text,
                                     GET(method->descriptor)->text);
    add_line(range->code, range->size, name, kind);
    free(name);
}

void perf_map_add_stored(const CodeRange *ranges, uint32_t count) {
    if (!count) return;
    for (uint32_t i = 0; i < count; i++) perf_map_add(&ranges[i]);
    void *const code = space_at(SPACE_STORED_CODE);
    const size_t size = ranges[count - 1].code + ranges[count - 1].size - SPACE_STORED_CODE;
    void *const copy = memcpy(memory_allocate(size), code, size);
    if (mmap(code, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED ||
        mprotect(memcpy(code, copy, size), size, PROT_READ | PROT_EXEC))
        fatal("cannot copy stored code for perf: %s", strerror(errno));
    free(copy);
}
