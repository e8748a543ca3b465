/* Stores no code, until the compiler defines these. */
#include "stored_code.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define WEAK __attribute__((weak))
WEAK CompiledMethod *stored_code_compile(Method *method, bool (*is_stored)(const Class *cls)) { return NULL; }
WEAK void stored_code_free(CompiledMethod *compiled) {}
WEAK uint32_t stored_code_size(const CompiledMethod *compiled) { return 0; }
WEAK uint32_t stored_code_tables_size(const CompiledMethod *compiled) { return 0; }
WEAK void stored_code_place(const CompiledMethod *compiled, const CodePlacement *placement) {}
WEAK void stored_code_adopt(const CodeRange *ranges, uint32_t count) {}
WEAK uint32_t stored_code_cpu_features(void) { return 0; }
