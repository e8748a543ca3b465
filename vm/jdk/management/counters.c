/* A prologue is followed by entries, each with its name and its value. Readers take no lock: they stop at an entry
 * whose size is zero, and look for new ones when the count has grown. */
#include "vm/jdk/management/counters.h"
#include "base/lock.h"
#include "base/text.h"

enum { MAGIC = 0xc0c0feca /* 0xcafec0c0, always big-endian. */, ORDER_LITTLE_ENDIAN = 1, MAJOR_VERSION = 2 };

typedef struct {
    uint32_t magic;
    uint8_t byte_order, major_version, minor_version, is_ready;
    uint32_t used, overflow;
    int64_t modified;
    uint32_t first_entry, entry_count;
} Prologue;

typedef struct {
    uint32_t size, name_offset, text_size;
    uint8_t type, is_supported, unit, variability;
    uint32_t value_offset;
    char name[];
} Entry;

static union {
    Prologue prologue;
    uint64_t words[COUNTERS_SIZE / sizeof(uint64_t)];
    uint8_t bytes[COUNTERS_SIZE];
} memory;
static MUTEX(RANK_INNERMOST) lock;

Bytes counters_bytes(void) { return (Bytes){memory.bytes, sizeof memory}; }

static const Entry *find(Bytes file, const char *name) {
    if (file.length < sizeof(Prologue)) return NULL;
    const size_t name_size = strlen(name) + 1;
    for (size_t at = ((const Prologue *)file.data)->first_entry; at + sizeof(Entry) <= file.length;) {
        const Entry *const entry = (const Entry *)(file.data + at);
        if (at % _Alignof(Entry) || entry->size < sizeof *entry || entry->size > file.length - at) break;
        if (name_size <= entry->size - sizeof *entry && !memcmp(entry->name, name, name_size)) return entry;
        at += entry->size;
    }
    return NULL;
}

const char *counters_find_text(Bytes file, const char *name) {
    const Entry *const entry = find(file, name);
    if (!entry || entry->value_offset >= entry->size) return NULL;
    const char *const text = (const char *)entry + entry->value_offset;
    return memchr(text, '\0', entry->size - entry->value_offset) ? text : NULL;
}

static void *add_locked(const CounterKind *kind, Bytes initial) {
    Prologue *const prologue = &memory.prologue;
    if (!prologue->magic)
        *prologue = (Prologue){MAGIC,
                               ORDER_LITTLE_ENDIAN,
                               MAJOR_VERSION,
                               .is_ready = true,
                               .used = sizeof *prologue,
                               .first_entry = sizeof *prologue};
    if (find(counters_bytes(), kind->name)) return NULL;
    const size_t name_size = strlen(kind->name) + 1,
                 value_offset = ALIGN_UP(sizeof(Entry) + name_size, sizeof(int64_t));
    const size_t value_size = ALIGN_UP(kind->text_size ?: sizeof(int64_t), sizeof(int64_t));
    const size_t size = value_offset + value_size;
    if (size > sizeof memory - prologue->used) {
        prologue->overflow += size;
        return memcpy(memory_allocate(value_size), initial.data, initial.length);
    }
    Entry *const entry = (Entry *)(memory.bytes + prologue->used);
    *entry = (Entry){.name_offset = offsetof(Entry, name),
                     .text_size = kind->text_size,
                     .type = kind->text_size ? 'B' : 'J',
                     .is_supported = text_starts_with(kind->name, "java.") || text_starts_with(kind->name, "com.sun."),
                     .unit = kind->unit,
                     .variability = kind->variability,
                     .value_offset = value_offset};
    memcpy(entry->name, kind->name, name_size);
    void *const value = memcpy((char *)entry + value_offset, initial.data, initial.length);
    __atomic_store_n(&entry->size, size, __ATOMIC_RELEASE);
    __atomic_store_n(&prologue->used, prologue->used + size, __ATOMIC_RELEASE);
    __atomic_store_n(&prologue->entry_count, prologue->entry_count + 1, __ATOMIC_RELEASE);
    return value;
}

void *counters_add(const CounterKind *kind, Bytes initial) {
    mutex_lock(&lock);
    void *const value = add_locked(kind, initial);
    mutex_unlock(&lock);
    return value;
}

/* It goes backwards, so that an entry's size comes after the rest of it, and the count after all entries. A store to a
 * file's page may wait for the disk, so no lock is held. */
void counters_copy_to(void *copy) {
    mutex_lock(&lock);
    const union {
        Prologue fields;
        uint64_t words[sizeof(Prologue) / sizeof(uint64_t)];
    } prologue = {memory.prologue};
    mutex_unlock(&lock);
    uint64_t *const words = copy;
    for (size_t i = prologue.fields.used / sizeof *words; i--;) {
        const uint64_t word =
            i < COUNT_OF(prologue.words) ? prologue.words[i] : __atomic_load_n(&memory.words[i], __ATOMIC_RELAXED);
        if (words[i] != word) __atomic_store_n(&words[i], word, __ATOMIC_RELEASE);
    }
}
