/* Following the references in a jar's manifest as the library does. Every result is for the caller to free. */
#pragma once
#include "base/memory.h"

/* The value of Class-Path in the main section, with its continuation lines joined. It may be empty. */
char *manifest_class_path(Bytes manifest);

/* The file that a `file:` URL names, or one that is relative to the absolute path `base`. As in a URL, ".." takes away
 * the name before it, even that of a symbolic link. A folder's slash stays. */
char *manifest_resolve_url(const char *base, const char *url);
