#include "snapshot/module_path.h"
#include "vm/classfile/jar.h"
#include "vm/classfile/mapped_file.h"
#include <fts.h>
#include <unistd.h>
#include <xxhash.h>

static uint64_t mix_text(uint64_t hash, const char *text, size_t length) {
    return XXH3_64bits_withSeed(text, length, hash);
}

static uint64_t mix_file(uint64_t hash, const char *path) {
    Bytes bytes;
    Error ignored;
    if (!mapped_file_open(path, &bytes, &ignored)) return hash;
    hash = XXH3_64bits_withSeed(bytes.data, bytes.length, hash);
    mapped_file_close(bytes);
    return hash;
}

/* The file's name counts, since it names an automatic module. What is no jar is no module. */
static uint64_t mix_jar(uint64_t hash, const FTSENT *file) {
    JarIdentity identity;
    Error ignored;
    if (!jar_identity(file->fts_path, &identity, &ignored)) return hash;
    const char *name = basename(file->fts_path);
    return XXH3_64bits_withSeed(identity.hash, sizeof identity.hash, mix_text(hash, name, strlen(name)));
}

static bool is_exploded_module(const FTSENT *folder) {
    char *descriptor = memory_format("%s/module-info.class", folder->fts_path);
    const bool exists = !access(descriptor, F_OK);
    free(descriptor);
    return exists;
}

static int by_name(const FTSENT **a, const FTSENT **b) { return strcmp((*a)->fts_name, (*b)->fts_name); }

/* An entry is a jar, an exploded module, or a folder of those. fts_number marks the folders of an exploded module. */
static uint64_t mix_visited(uint64_t hash, FTS *walk, FTSENT *node) {
    const bool is_inside = node->fts_level > FTS_ROOTLEVEL && node->fts_parent->fts_number;
    if (node->fts_info == FTS_F && !is_inside) return mix_jar(hash, node);
    if (node->fts_info == FTS_F && !strcmp(node->fts_name, "module-info.class")) return mix_file(hash, node->fts_path);
    /* A folder is a package once it has a file. */
    if (node->fts_info == FTS_F && node->fts_parent->fts_number++ == 1) return mix_text(hash, "/", 1);
    if (node->fts_info == FTS_DP && is_inside) return mix_text(hash, "..", 2);
    if (node->fts_info != FTS_D) return hash;
    node->fts_number = is_inside || is_exploded_module(node);
    if (!node->fts_number && node->fts_level > FTS_ROOTLEVEL) fts_set(walk, node, FTS_SKIP);
    return is_inside ? mix_text(hash, node->fts_name, node->fts_namelen) : hash;
}

uint64_t module_path_hash(const char *path, uint64_t seed) {
    uint64_t hash = seed;
    char *entries = memory_format("%s", path), *rest = entries;
    for (char *entry; (entry = strsep(&rest, ":"));) {
        FTS *walk = fts_open((char *[]){*entry ? entry : ".", NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
        for (FTSENT *node; walk && (node = fts_read(walk));) hash = mix_visited(hash, walk, node);
        if (walk) fts_close(walk);
    }
    free(entries);
    return hash;
}
