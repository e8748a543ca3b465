/* The compiler's driver. */
#include "vm/classfile/names.h"
#include "vm/compiler/passes.h"
#include "vm/compiler/target.h"

static const struct {
    const char *name;
    bool (*run)(Graph *graph);
} optional_passes[] = {{"objects", pass_remove_objects},
                       {"fences", pass_drop_fences},
                       {"loops", pass_optimize_loops},
                       {"selects", pass_make_selects},
                       {"nulls", pass_merge_null_checks}};
static bool (*const machine_passes[])(Graph *graph) = {
    pass_give_phi_inputs,    pass_lay_out,      pass_find_liveness,
    pass_allocate_registers, pass_place_spills, pass_assign_slots,
};

/* The debug build prints the graph of each method whose name contains THAW_PRINT_GRAPH. */
static bool should_print(const Method *method) {
    const char *wanted = ASSERTIONS_ON ? getenv("THAW_PRINT_GRAPH") : NULL;
    return wanted && strstr(METHOD_JAVA_NAME(method), wanted);
}

static bool run_passes(Graph *graph) {
    const bool is_built = pass_build(graph);
    if (graph->request.checkpoint) graph->request.checkpoint(true);
    if (!is_built) return false;
    if (ASSERTIONS_ON) graph_check(graph);
    if (!pass_prune(graph) || !pass_remove_boxes(graph)) return false;
    for (size_t i = 0; i < COUNT_OF(optional_passes); i++) {
        if (pass_is_on(optional_passes[i].name) && !optional_passes[i].run(graph)) return false;
        if (ASSERTIONS_ON) graph_check(graph);
    }
    for (size_t i = 0; i < COUNT_OF(machine_passes); i++)
        if (!machine_passes[i](graph)) return false;
    if (ASSERTIONS_ON) allocation_check(graph);
    if (should_print(graph->request.method)) graph_print(graph, stderr);
    return true;
}

CompiledMethod *compile(const CompileRequest *request) {
    Graph graph = {.request = *request};
    CompiledMethod *compiled = run_passes(&graph) ? memory_allocate(sizeof *compiled) : NULL;
    if (compiled) target_emit(&graph, compiled);
    if (graph_is_too_large(&graph)) {
        stored_code_free(compiled);
        compiled = NULL;
    }
    graph_release(&graph);
    return compiled;
}

CompiledMethod *stored_code_compile(Method *method, const StoredLinks *links, bool is_hot) {
    CompiledMethod *compiled =
        compile(&(CompileRequest){.method = method, .osr_bci = NOT_OSR, .stored = links, .is_hot = is_hot});
    return compiled || !is_hot ? compiled : stored_code_compile(method, links, false);
}
