/* Snapshots as the launcher sees them. */
#pragma once
#include "base/error.h"
#include <stddef.h>

/* The -Xsnapshot options. All zero: use the default snapshot if it fits. */
typedef struct {
    const char *automatic; /* -Xsnapshot=FILE */
    const char *restore;   /* -Xsnapshot:restore=FILE */
    const char *write;     /* -Xsnapshot:write=FILE */
    const char *packed;    /* That of a packed tool. It is used as far as it fits, whoever owns it. */
    size_t cache_limit;    /* -Xsnapshot:cache-limit=SIZE, or 0. */
    bool cached;           /* -Xsnapshot. It gives way to any option that names a file. */
    bool cached_unasked;   /* The same, as the default of a home of Thaw's. */
    bool off;              /* -Xsnapshot:off */
    bool compress;         /* -Xsnapshot:compress */
    bool base_only;        /* -Xsnapshot:base: write only java.base's classes, as the default snapshot has. */
    bool public_only;      /* -Xsnapshot:public */
    bool reproducible;     /* -Xsnapshot:reproducible */
    bool keeps_profile;    /* -Xsnapshot:profile */
    bool verbose;          /* -verbose:snapshot */
} SnapshotOptions;

/* Maps the snapshot that the options choose, and arranges for any write at exit. Call between space_reserve and
 * boot_prepare, with vm_options complete. Fails only for an unusable :restore= file. */
bool snapshot_start(const SnapshotOptions *options, Error *error);
