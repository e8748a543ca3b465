/* Whole files, mapped read-only, so that only the pages that are looked at are read. */
#pragma once
#include "base/error.h"
#include "base/memory.h"

/* A descriptor, or -1. A named pipe does not hold it up. */
int file_open_to_read(const char *path);

/* `path` is only for the error. */
bool mapped_file_of(int descriptor, const char *path, Bytes *contents, Error *error);
bool mapped_file_open(const char *path, Bytes *contents, Error *error);
void mapped_file_close(Bytes contents);
