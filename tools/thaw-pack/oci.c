/* The image has two layers: the system, which images share, and the folder. They are not compressed, so a layer's
 * digest is also its diff id. Whatever pushes the image compresses them. */
#include "oci.h"
#include "archives.h"
#include "base/text.h"
#include "files.h"
#include "scratch.h"
#include "tools/common/process.h"
#include "tools/common/text.h"
#include <limits.h>
#include <regex.h>
#include <sha2.h>
#include <unistd.h>

#define MEDIA_TYPE(rest) "application/vnd.oci.image." rest
#define LOCALE_FOLDER "/usr/lib/locale/C.utf8"
#define USER "65532" /* What images without a system commonly call nonroot. */
#define OWN_MARK "thaw-pack"

bool oci_is_reference(const char *text) {
#define COMPONENT "[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*"
    regex_t grammar;
    regcomp(&grammar, "^([A-Za-z0-9.-]+(:[0-9]+)?/)?" COMPONENT "(/" COMPONENT ")*:[A-Za-z0-9_][A-Za-z0-9_.-]{0,127}$",
            REG_EXTENDED | REG_NOSUB);
    const bool matches = !regexec(&grammar, text, 0, NULL, 0);
    regfree(&grammar);
    return matches;
}

static Bytes bytes_of(const char *text) { return (Bytes){(const uint8_t *)text, strlen(text)}; }

static void write_text(const char *path, const char *text) {
    FILE *const file = file_create(path);
    fputs(text, file);
    file_finish(file, path);
}

static bool note_binary(const FTSENT *file, const char *name, void *words) {
    if (file->fts_info == FTS_F && (text_ends_with(name, ".so") || !strcmp(name, "/lib/jspawnhelper")))
        VEC_PUSH((Words *)words, memory_format("%s", file->fts_path));
    return strcmp(name, "/app") != 0;
}

/* ldd's lines are "NAME => PATH (ADDRESS)", and "PATH (ADDRESS)" for the loader. */
static void copy_libraries(const char *folder, const char *root) {
    Words words = {0};
    WORDS_ADD(&words, "env", "-u", "LD_LIBRARY_PATH", "-u", "LD_PRELOAD", "ldd", path_join(folder, "bin/thaw"));
    tree_walk(folder, false, note_binary, &words);
    scratch_run_step("ldd", words);
    const Words lines = scratch_output();
    for (size_t i = 0; i < lines.count; i++) {
        const char *const line = lines.items[i], *const start = strchr(line, '/'), *const end = strrchr(line, '(');
        if (*line != '\t' || !start || end < start) continue;
        const char *const path = memory_format("%.*s", (int)(end - 1 - start), start);
        if (!path_is_within(path, folder)) tree_copy(path, path_join(root, path + 1), &(Words){0});
    }
}

/* Without the locale, Java could open no file whose name is not ASCII. */
static void lay_out_system(const char *folder, const char *root) {
    copy_libraries(folder, root);
    tree_copy(LOCALE_FOLDER, path_join(root, LOCALE_FOLDER + 1), &(Words){0});
    write_text(path_join(root, "etc/passwd"), "root:x:0:0::/tmp:\nnonroot:x:" USER ":" USER "::/tmp:\n");
    write_text(path_join(root, "etc/group"), "root:x:0:\nnonroot:x:" USER ":\n");
    folder_make(path_join(root, "opt"));
    tree_share(root);
}

typedef struct {
    struct archive *tar;
    const char *place; /* Of the tree, in the image. */
} Layer;

static bool add_to_layer(const FTSENT *file, const char *name, void *context) {
    const Layer *const layer = context;
    const char *const place = memory_format("%s%s", layer->place, name);
    char target[PATH_MAX] = "";
    if (file->fts_info == FTS_SL && readlink(file->fts_path, target, sizeof target - 1) < 0)
        stop("cannot read %s: %m", file->fts_path);
    if (file->fts_info == FTS_F)
        archive_add_file(layer->tar, place, file->fts_statp->st_mode, file->fts_path);
    else
        archive_add(layer->tar, place, file->fts_statp->st_mode, bytes_of(target));
    return true;
}

/* Moves the file into the image, and gives its descriptor. */
static json_t *add_blob(struct archive *image, const char *path, const char *media_type) {
    char digest[SHA256_DIGEST_STRING_LENGTH];
    if (!SHA256File(path, digest)) stop("cannot read %s: %m", path);
    archive_add_file(image, memory_format("blobs/sha256/%s", digest), S_IFREG | 0644, path);
    json_t *const descriptor = json_pack("{ss ss+ sI}", "mediaType", media_type, "digest", "sha256:", digest, "size",
                                         (json_int_t)tree_size(path));
    tree_remove(path);
    return descriptor;
}

static json_t *add_json_blob(struct archive *image, json_t *document, const char *media_type) {
    json_save(document, scratch_path("blob"));
    return add_blob(image, scratch_path("blob"), media_type);
}

/* GNU's format stores names as the bytes that they are, in any locale. */
static json_t *add_layer(struct archive *image, const char *tree, const char *place, const char *shared_folder) {
    Layer layer = {archive_create(scratch_path("blob"), archive_write_set_format_gnutar), place};
    if (!shared_folder) archive_add(layer.tar, path_folder(place), S_IFDIR | 0755, (Bytes){0});
    tree_walk(tree, false, add_to_layer, &layer);
    if (shared_folder) archive_add(layer.tar, shared_folder, S_IFDIR | S_ISVTX | 0777, (Bytes){0});
    archive_finish(layer.tar);
    return add_blob(image, scratch_path("blob"), MEDIA_TYPE("layer.v1.tar"));
}

static void add_json(struct archive *image, const char *name, json_t *document) {
    archive_add(image, name, S_IFREG | 0644, bytes_of(json_dumps(document, JSON_COMPACT)));
}

static const char *digest_of(const json_t *descriptor) {
    return json_string_value(json_object_get(descriptor, "digest"));
}
static const char *blob_of(const json_t *descriptor) {
    return path_join("blobs/sha256", strchr(digest_of(descriptor), ':') + 1);
}

static json_t *describe_container(const char *name) {
    const char *const bin = memory_format("/opt/%s/bin", name);
    return json_pack("{s[s] s[s+s] ss ss}", "Entrypoint", path_join(bin, name), "Env", "PATH=", bin, "LANG=C.UTF-8",
                     "User", USER ":" USER, "WorkingDir", "/tmp");
}

void oci_write(const char *path, const char *folder, const char *name, const char *reference) {
    const char *const root = scratch_path("system");
    lay_out_system(folder, root);
    struct archive *const image = archive_create(path, archive_write_set_format_gnutar);
    archive_add(image, OWN_MARK, S_IFREG | 0644, (Bytes){0});
    json_t *const system = add_layer(image, root, ".", "./tmp");
    json_t *const program = add_layer(image, folder, path_join("./opt", name), NULL);
    json_t *const config = add_json_blob(image,
                                         json_pack("{ss ss so s{ss s[ss]}}", "architecture", "amd64", "os", "linux",
                                                   "config", describe_container(name), "rootfs", "type", "layers",
                                                   "diff_ids", digest_of(system), digest_of(program)),
                                         MEDIA_TYPE("config.v1+json"));
    json_t *const manifest =
        add_json_blob(image,
                      json_pack("{si ss sO s[OO]}", "schemaVersion", 2, "mediaType", MEDIA_TYPE("manifest.v1+json"),
                                "config", config, "layers", system, program),
                      MEDIA_TYPE("manifest.v1+json"));
    json_object_set_new(manifest, "annotations", json_pack("{ss}", "org.opencontainers.image.ref.name", reference));
    add_json(
        image, "index.json",
        json_pack("{si ss s[o]}", "schemaVersion", 2, "mediaType", MEDIA_TYPE("index.v1+json"), "manifests", manifest));
    add_json(image, "oci-layout", json_pack("{ss}", "imageLayoutVersion", "1.0.0"));
    /* `docker load` reads this in place of the index. */
    add_json(image, "manifest.json",
             json_pack("[{ss s[s] s[ss]}]", "Config", blob_of(config), "RepoTags", reference, "Layers", blob_of(system),
                       blob_of(program)));
    archive_finish(image);
}

static bool has_next(struct archive *tar, const char *prefix) {
    struct archive_entry *entry;
    return !archive_read_next_header(tar, &entry) && text_starts_with(archive_entry_pathname(entry) ?: "", prefix);
}

bool oci_is_own(const char *path) {
    struct archive *const tar = archive_read_new();
    archive_read_support_format_tar(tar);
    const bool is_own =
        !archive_read_open_filename(tar, path, BUFSIZ) && has_next(tar, OWN_MARK) && has_next(tar, "blobs/sha256/");
    archive_read_free(tar);
    return is_own;
}
