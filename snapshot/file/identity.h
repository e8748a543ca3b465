/* Telling whether a snapshot was made for this VM, this JDK and these options. Identity is content: no path or file
 * time counts. */
#pragma once
#include "snapshot/file/format.h"

/* Only `vm_build`. */
RunIdentity identity_of_build(void);
RunIdentity identity_of_run(bool base_only);
/* Whether any of them would be refused without --enable-preview. */
bool identity_needs_preview(const ClassVec *classes);

bool identity_check_build(const RunIdentity *stored, Error *error);
/* Fails with the first difference in JDK or options. */
bool identity_check_run(const SnapshotHeader *header, Error *error);
