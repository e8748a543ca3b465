/* Following the application loader along the plan (class_path.h) while the program runs.
 *
 * The library opens an entry when a search first gets that far, and from then on reads that file, whatever becomes of
 * its path. A stored class must not change when that happens, nor what is found. So its first use confirms every entry
 * up to its own, at that moment, in one of two ways.
 *
 * - Running the library's code would cost a small program a third of its start. So the VM opens plain entries itself:
 *   jars that the library accepted in training, with the same bytes, reached by URLs that are mere paths. When the
 *   library gets to such an entry later, it is handed the pinned file, or told that it was missing.
 * - From the first entry that is not plain, or not as planned, or that the library reaches first, the library does the
 *   opening. What it has opened is then compared with the plan, file by file.
 *
 * At the first difference the plan is abandoned, and every class from there on is loaded afresh. A class that is loaded
 * in training is stored by name only if its entry was confirmed in the same way.
 *
 * The jars of the module path have no order. Each is opened at the first use of its module. */
#pragma once
#include "snapshot/class_path/class_path.h"

/* Follows the plan as far as it goes now. Call before the program runs, and again if the plan has grown. */
void opening_follow_plan(void);

/* For the writer. */
EntryIdentity opening_identity_of(size_t index);
