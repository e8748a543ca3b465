/* System libraries that native code counts on without asking for them. Where a JDK's own launcher and VM are linked
 * against the C++ runtime or zlib, every JNI library sees their symbols. One may have been linked without them, and one
 * that has a copy of the C++ runtime inside uses the shared one instead, and may fail with its own. */
#pragma once

/* Gives the library at `path`, which is about to be opened, what it would find on this JDK's HotSpot. The JDK's own
 * libraries need none of it, so most runs never pay. Any thread may call. */
void ambient_libraries_open_for(const char *path);
