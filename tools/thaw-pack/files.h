/* Files and trees. A failure stops the tool, and names the file. The tool is short-lived, so paths are never freed. */
#pragma once
#include "tools/common/words.h"
#include <fts.h>
#include <stdbool.h>
#include <stdio.h>

char *path_join(const char *folder, const char *name);
char *path_folder(const char *path);
/* Absolute, with the links resolved in all but the last name, which need not exist. */
char *path_in_real_folder(const char *path);
/* Whether `path` is `folder` or lies in it. Both must be spelled alike. */
bool path_is_within(const char *path, const char *folder);

/* With those that lead to it. */
void folder_make(const char *path);
void link_make(const char *target, const char *path);
FILE *file_create(const char *path);
void file_finish(FILE *file, const char *path);

/* Gives `visit` the root and all below it in the order of their names, each folder before its content. `name` is the
 * rest of the path after `root`. The content of a folder is passed over if `visit` returns false. */
typedef bool TreeVisitor(const FTSENT *file, const char *name, void *context);
void tree_walk(const char *root, bool follows_links, TreeVisitor *visit, void *context);

/* Copies a file or a folder, and what its links lead to, except for the paths in `skipped` and files that `to` has. */
void tree_copy(const char *from, const char *to, const Words *skipped);
/* Lets everyone read it, and only its owner write. */
void tree_share(const char *root);
uint64_t tree_size(const char *root);
/* Of all names, contents and links, except for the file whose name after `root` is `skipped`. */
uint64_t tree_digest(const char *root, const char *skipped);
/* Only warns of a failure, so it may run at exit. */
void tree_remove(const char *root);
