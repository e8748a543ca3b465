/* Telling whether a snapshot was made for this VM, this JDK and these options. Identity is content: no path or file
 * time counts. */
#pragma once
#include "snapshot/format.h"

RunIdentity identity_of_run(bool base_only);
/* Fails with the first difference. */
bool identity_check(const RunIdentity *stored, Error *error);

/* An option that lets classes other than java.base's come from places that a snapshot cannot check, or NULL. */
const char *identity_option_beyond_base(void);
/* The same for java.base's classes. */
const char *identity_option_beyond_all(void);
