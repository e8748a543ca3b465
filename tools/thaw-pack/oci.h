/* A packed folder as a container image: an OCI image layout in a tar file. */
#pragma once
#include <stdbool.h>

/* Whether that can name an image, as in "name:tag". */
bool oci_is_reference(const char *text);
/* Writes `path`, with `folder` as /opt/`name` and the machine's shared libraries that it needs. */
void oci_write(const char *path, const char *folder, const char *name, const char *reference);
/* Whether oci_write made that file. */
bool oci_is_own(const char *path);
