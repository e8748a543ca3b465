/* Following the references in a jar's manifest as the library does. Every result is for the caller to free.
 * The answers are sure only for what is called plain here. For the rest they are a forecast: see opening.h. */
#pragma once
#include "jar.h"

/* The value of Class-Path in the main section, with its continuation lines joined. It may be empty. */
char *manifest_class_path(Bytes manifest);
/* Whether a manifest that the library has accepted is one that it reads as manifest_class_path does, with no warning.
 */
bool manifest_is_plain(Bytes manifest);

/* The file that a `file:` URL names, or one that is relative to the absolute path `base`. As in a URL, ".." takes away
 * the name before it, even that of a symbolic link. A folder's slash stays. */
char *manifest_resolve_url(const char *base, const char *url);
/* Whether `url` is a mere path, with dots for names only at its start. */
bool manifest_url_is_plain(const char *base, const char *url);
/* The file that has what a code source names. For a jar inside another, that is the outermost. */
char *manifest_file_of_url(const char *url);
/* `url` with its escapes undone, up to any fragment. */
char *manifest_decode_url(const char *url);
