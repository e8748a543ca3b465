/* Telling whether a snapshot was made for this VM, this JDK and these options. Identity is content: no path or file
 * time counts. */
#pragma once
#include "snapshot/format.h"

/* Only `vm_build`. */
RunIdentity identity_of_build(void);
/* The module path counts as it was when this first looked at it. */
RunIdentity identity_of_run(bool base_only);
/* Whether it has changed since. */
bool identity_modules_changed(void);

bool identity_check_build(const RunIdentity *stored, Error *error);
/* Fails with the first difference in JDK or options. */
bool identity_check_run(const RunIdentity *stored, Error *error);

/* An option that lets even the JDK's classes come from places that a snapshot cannot check, or NULL. */
const char *identity_unchecked_option(void);
