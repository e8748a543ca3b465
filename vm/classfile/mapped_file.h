/* Whole files, mapped read-only, so that only the pages that are looked at are read. */
#pragma once
#include "base/error.h"
#include "base/memory.h"

bool mapped_file_open(const char *path, Bytes *contents, Error *error);
void mapped_file_close(Bytes contents);
