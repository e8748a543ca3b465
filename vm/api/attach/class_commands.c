/* The commands that list loaders and classes. They stop the world, so that nothing is unloaded meanwhile. The iterators
 * skip frozen classes. */
#include "loader.h"
#include "vm/api/attach/commands.h"
#include "vm/classfile/names.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/thread.h"

#define LOADER_FIELD(loader, name) FIELD(Ref, loader, "java/lang/ClassLoader", name)
#define BY_CLASSES "Medium: Depends on the number of classes."

/* Joins references to loaders, or links to classes. */
typedef struct {
    uint32_t from, to;
} Edge;
typedef VEC(Edge) Edges;

typedef struct {
    const Edge *first, *end;
} EdgeRange;

static int compare_edges(const void *a, const void *b) {
    const Edge *const left = a, *const right = b;
    const uint64_t first = (uint64_t)left->from << 32 | left->to, second = (uint64_t)right->from << 32 | right->to;
    return (first > second) - (first < second);
}

/* Also drops repeats. */
static void edges_sort(Edges *edges) {
    if (!edges->count) return;
    qsort(edges->items, edges->count, sizeof *edges->items, compare_edges);
    size_t kept = 1;
    for (size_t i = 1; i < edges->count; i++)
        if (compare_edges(&edges->items[i], &edges->items[kept - 1])) edges->items[kept++] = edges->items[i];
    edges->count = kept;
}

static EdgeRange edges_from(const Edges *sorted, uint32_t from) {
    size_t low = 0, end;
    for (size_t high = sorted->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (sorted->items[middle].from < from)
            low = middle + 1;
        else
            high = middle;
    }
    for (end = low; end < sorted->count && sorted->items[end].from == from;) end++;
    return (EdgeRange){sorted->items + low, sorted->items + end};
}

#define FOR_EACH_EDGE(edge, range) for (const Edge *edge = (range).first; edge < (range).end; edge++)

static uint32_t loader_object_of(const Class *cls) { return GET(cls->loader)->object; }
static uint32_t keeper_of(const Class *cls) { return space_offset(class_keeper(cls)); }
static uint32_t superclass_of(const Class *cls) { return cls->super.offset; }

/* Of the classes that the VM makes for call sites, HotSpot has only those of lambdas, which alone have an interface. */
static bool is_listed(const Class *cls) {
    return cls->flags & CLASS_VM_MADE ? cls->interface_count : !class_is_array(cls) && !class_is_primitive(cls);
}

static Edges list_classes(uint32_t (*source_of)(const Class *cls)) {
    Edges edges = {0};
    for (const Loader *loader = loader_boot(); loader; loader = loader->next) {
        ClassSegmentIter classes = class_segment_iter(loader);
        for (const Class *cls; (cls = class_segment_next(&classes));)
            if (is_listed(cls)) VEC_PUSH(&edges, (Edge){source_of(cls), space_offset(cls)});
    }
    edges_sort(&edges);
    return edges;
}

/* From each parent. One that has defined nothing may have no record. */
static Edges list_loaders(void) {
    Edges edges = {0};
    for (const Loader *loader = loader_boot(); loader; loader = loader->next)
        for (Ref at = loader->is_keeper ? 0 : loader->object; at; at = LOADER_FIELD(at, "parent"))
            VEC_PUSH(&edges, (Edge){LOADER_FIELD(at, "parent"), at});
    edges_sort(&edges);
    return edges;
}

typedef struct {
    Edges children, classes;
    bool shows_classes, is_verbose, folds;
    VEC(char) margin;
    FILE *out;
} LoaderTree;

static void print_margin(const LoaderTree *tree, const char *then) {
    fprintf(tree->out, "%.*s%s", (int)tree->margin.count, tree->margin.items, then);
}

/* For the caller to free. */
static char *describe_loader(Ref loader) {
    if (!loader) return memory_format("<bootstrap>");
    char *const name = LOADER_FIELD(loader, "name") ? string_to_utf8(LOADER_FIELD(loader, "name")) : NULL;
    const Class *const cls = object_class(loader);
    char *const text =
        name ? memory_format("\"%s\", %s", name, CLASS_JAVA_NAME(cls)) : memory_format("%s", CLASS_JAVA_NAME(cls));
    free(name);
    return text;
}

static void print_classes(const LoaderTree *tree, EdgeRange classes, bool of_hidden, const char *branch) {
    const char *label = of_hidden ? "Hidden Classes:" : "Classes:";
    size_t count = 0;
    FOR_EACH_EDGE(edge, classes) {
        const Class *const cls = space_at(edge->to);
        if (!(cls->flags & CLASS_HIDDEN) == of_hidden) continue;
        print_margin(tree, branch);
        fprintf(tree->out, "%18s %s\n", count++ ? "" : label, CLASS_JAVA_NAME(cls));
    }
    if (!count) return;
    print_margin(tree, branch);
    fprintf(tree->out, "%18s (%zu %sclass%s)\n", "", count, of_hidden ? "hidden " : "", count == 1 ? "" : "es");
}

static bool has_children(const LoaderTree *tree, Ref loader) {
    const EdgeRange children = edges_from(&tree->children, loader);
    return children.first < children.end;
}

typedef struct {
    Ref loader;
    char *description;
    size_t twins; /* How many more look the same. */
} Branch;
typedef VEC(Branch) Branches;

static Branches branches_of(const LoaderTree *tree, Ref parent) {
    Branches branches = {0};
    const EdgeRange children = edges_from(&tree->children, parent);
    FOR_EACH_EDGE(child, children) {
        char *const description = describe_loader(child->to);
        Branch *twin = NULL;
        const bool may_fold = tree->folds && !has_children(tree, child->to);
        for (size_t i = 0; may_fold && !twin && i < branches.count; i++)
            if (!strcmp(branches.items[i].description, description) && !has_children(tree, branches.items[i].loader))
                twin = &branches.items[i];
        if (!twin) {
            VEC_PUSH(&branches, (Branch){child->to, description, 0});
            continue;
        }
        twin->twins++;
        free(description);
    }
    return branches;
}

/* Frees the branch's description. */
static void print_branch(LoaderTree *tree, Branch branch, bool is_last) {
    enum { INDENT = 6 };
    print_margin(tree, "+-- ");
    fprintf(tree->out, branch.twins ? "%s (+ %zu more)\n" : "%s\n", branch.description, branch.twins);
    free(branch.description);
    memcpy(VEC_EXTEND(&tree->margin, INDENT), is_last ? "      " : "|     ", INDENT);
    const Branches children = branches_of(tree, branch.loader);
    const char *const stem = children.count ? "|     " : "      ";
    if (tree->is_verbose && branch.loader) {
        print_margin(tree, stem);
        fprintf(tree->out, "%18s 0x%016lx\n", "Loader Oop:", (uintptr_t)ref_address(branch.loader));
    }
    for (int hidden = 0; tree->shows_classes && hidden <= 1; hidden++)
        print_classes(tree, edges_from(&tree->classes, branch.loader), hidden, stem);
    print_margin(tree, stem);
    fputc('\n', tree->out);
    for (size_t i = 0; i < children.count; i++) print_branch(tree, children.items[i], i + 1 == children.count);
    tree->margin.count -= INDENT;
    free(children.items);
}

COMMAND(loader_tree) {
    LoaderTree tree = {.shows_classes = invocation_is_on(call, "show-classes"),
                       .is_verbose = invocation_is_on(call, "verbose"),
                       .out = call->out};
    tree.folds = invocation_is_on(call, "fold") && !tree.shows_classes && !tree.is_verbose;
    VEC_EXTEND(&tree.margin, 0);
    world_stop(t);
    tree.children = list_loaders();
    tree.classes = list_classes(loader_object_of);
    print_branch(&tree, (Branch){.description = describe_loader(0)}, true);
    world_resume(t);
    free(tree.children.items);
    free(tree.classes.items);
    free(tree.margin.items);
    return true;
}

typedef struct {
    size_t classes, reserved, used;
} Footprint;

static void add_holdings(Footprint *footprint, const Loader *loader, const Edges *classes) {
    const EdgeRange held = edges_from(classes, space_offset(loader));
    footprint->classes += (size_t)(held.end - held.first);
    for (const Segment *segment = GET(loader->segments.newest); segment; segment = GET(segment->next)) {
        footprint->reserved += segment->size;
        footprint->used += segment->used;
    }
}

static uintptr_t address_or_zero(Ref object) { return object ? (uintptr_t)ref_address(object) : 0; }

static void print_figures(Footprint footprint, const char *label, Footprint *total, FILE *out) {
    fprintf(out, "  %6zu  %8zu  %8zu  %s\n", footprint.classes, footprint.reserved, footprint.used, label);
    total->classes += footprint.classes;
    total->reserved += footprint.reserved;
    total->used += footprint.used;
}

/* Hidden classes that can die before the loader have a line of their own. */
static void print_footprint(const Loader *loader, const Edges *classes, const Edges *keepers, Footprint *total,
                            FILE *out) {
    const Ref object = loader->object;
    const EdgeRange kept = edges_from(keepers, object);
    Footprint own = {0}, hidden = {0};
    add_holdings(&own, loader, classes);
    FOR_EACH_EDGE(keeper, kept) add_holdings(&hidden, space_at(keeper->to), classes);
    fprintf(out, "0x%016lx  0x%016lx  0x%016lx", address_or_zero(object),
            address_or_zero(object ? LOADER_FIELD(object, "parent") : 0), (uintptr_t)loader);
    print_figures(own, object ? CLASS_JAVA_NAME(object_class(object)) : "<boot class loader>", total, out);
    if (!hidden.classes) return;
    fprintf(out, "%58s", "");
    print_figures(hidden, " + hidden classes", total, out);
}

COMMAND(loader_statistics) {
    Footprint total = {0};
    size_t count = 0;
    Edges keepers = {0};
    world_stop(t);
    const Edges classes = list_classes(keeper_of);
    for (const Loader *loader = loader_boot(); loader; loader = loader->next)
        if (loader->is_keeper) VEC_PUSH(&keepers, (Edge){GET(loader->parent)->object, space_offset(loader)});
    edges_sort(&keepers);
    fputs("ClassLoader         Parent              CLD*               Classes   ChunkSz   BlockSz  Type\n", call->out);
    for (const Loader *loader = loader_boot(); loader; loader = loader->next) {
        if (loader->is_keeper || (!loader->object && loader != loader_boot())) continue;
        print_footprint(loader, &classes, &keepers, &total, call->out);
        count++;
    }
    world_resume(t);
    fprintf(call->out, "Total = %-50zu  %6zu  %8zu  %8zu\n", count, total.classes, total.reserved, total.used);
    fputs("ChunkSz: Bytes in the loader's segments, with those that a snapshot has\nBlockSz: Bytes in use there\n",
          call->out);
    free(classes.items);
    free(keepers.items);
    return true;
}

typedef struct {
    Edges subclasses;
    Edges paths;        /* Of those edges, the ones that lead to a class with the name. */
    const char *wanted; /* NULL for all. */
    bool shows_interfaces, shows_subclasses;
    FILE *out;
} Hierarchy;

static void print_class_line(FILE *out, int bars, const char *before, const Class *cls, const char *after) {
    while (bars--) fputs("|  ", out);
    fprintf(out, "%s%s/", before, CLASS_JAVA_NAME(cls));
    fprintf(out, GET(cls->loader) == loader_boot() ? "null" : "0x%016lx", (uintptr_t)GET(cls->loader));
    fprintf(out, "%s\n", after);
}

static bool declares(const Class *cls, const Class *interface) {
    for (int i = 0; i < cls->interface_count; i++)
        if (class_interface(cls, i) == interface) return true;
    return false;
}

static void print_interfaces(const Class *cls, int depth, FILE *out) {
    for (int i = 0; i < cls->interface_count; i++)
        print_class_line(out, depth, "implements ", class_interface(cls, i), " (declared intf)");
    Edges inherited = {0}; /* From how many it extends, so that each comes before its subinterfaces. */
    for (int i = 0; i < cls->itable_count; i++) {
        const Class *const interface = GET(GET(cls->itable)[i].interface);
        if (interface != cls && !declares(cls, interface))
            VEC_PUSH(&inherited, (Edge){interface->itable_count, space_offset(interface)});
    }
    edges_sort(&inherited);
    for (size_t i = 0; i < inherited.count; i++)
        print_class_line(out, depth, "implements ", space_at(inherited.items[i].to), " (inherited intf)");
    free(inherited.items);
}

static bool is_wanted(const Hierarchy *hierarchy, const Class *cls) {
    return !hierarchy->wanted || !strcmp(CLASS_JAVA_NAME(cls), hierarchy->wanted);
}

static void print_subtree(const Hierarchy *hierarchy, const Class *cls, int depth, bool is_whole) {
    print_class_line(hierarchy->out, depth ? depth - 1 : 0, depth ? "|--" : "", cls,
                     class_is_interface(cls) ? " (intf)" : "");
    if (hierarchy->shows_interfaces) print_interfaces(cls, depth, hierarchy->out);
    is_whole |= hierarchy->shows_subclasses && is_wanted(hierarchy, cls);
    const EdgeRange below = edges_from(is_whole ? &hierarchy->subclasses : &hierarchy->paths, space_offset(cls));
    FOR_EACH_EDGE(edge, below) print_subtree(hierarchy, space_at(edge->to), depth + 1, is_whole);
}

COMMAND(class_hierarchy) {
    Hierarchy hierarchy = {.wanted = invocation_text(call, "classname"),
                           .shows_interfaces = invocation_is_on(call, "-i"),
                           .shows_subclasses = invocation_is_on(call, "-s"),
                           .out = call->out};
    world_stop(t);
    hierarchy.subclasses = list_classes(superclass_of);
    for (size_t i = 0; i < hierarchy.subclasses.count; i++) {
        const Class *cls = space_at(hierarchy.subclasses.items[i].to);
        if (!is_wanted(&hierarchy, cls)) continue;
        for (; cls; cls = GET(cls->super)) VEC_PUSH(&hierarchy.paths, (Edge){superclass_of(cls), space_offset(cls)});
    }
    edges_sort(&hierarchy.paths);
    const EdgeRange roots = edges_from(&hierarchy.paths, 0);
    FOR_EACH_EDGE(root, roots) print_subtree(&hierarchy, space_at(root->to), 0, false);
    world_resume(t);
    free(hierarchy.subclasses.items);
    free(hierarchy.paths.items);
    return true;
}

const DiagnosticCommand class_commands[] = {
    {"VM.class_hierarchy", class_hierarchy, ACCESS_MONITOR, BY_CLASSES,
     "Prints the loaded classes as a tree, each with its loader's address, or \"null\" for the boot loader.",
     .parameters = PARAMETERS(
         {"-i", ROLE_OPTION, PARAMETER_BOOLEAN, "false", "Print each one's interfaces"},
         {"-s", ROLE_OPTION, PARAMETER_BOOLEAN, "false", "Print the subclasses of the named class"},
         {"classname", ROLE_OPTIONAL, PARAMETER_STRING, NULL, "Print only this class and its superclasses"})},
    {"VM.classloader_stats", loader_statistics, ACCESS_MONITOR, BY_CLASSES,
     .description = "Prints how many classes each loader has, and their memory."},
    {"VM.classloaders", loader_tree, ACCESS_MONITOR, BY_CLASSES, "Prints the class loaders as a tree.",
     .parameters =
         PARAMETERS({"show-classes", ROLE_OPTION, PARAMETER_BOOLEAN, "false", "List each one's classes"},
                    {"verbose", ROLE_OPTION, PARAMETER_BOOLEAN, "false", "Print each one's address"},
                    {"fold", ROLE_OPTION, PARAMETER_BOOLEAN, "true", "Give loaders that look alike one line"})},
    {0}};
