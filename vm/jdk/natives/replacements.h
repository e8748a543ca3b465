/* This folder's entries in the table of substitutions. See vm/jdk/replacement.h. */
#pragma once
#include "vm/core/threads/native.h"

NativeFunction inflater_lend;
NativeFunction library_open_class_path_jar, library_open_module_jar;
