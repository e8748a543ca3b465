#include "order.h"
#include "files.h"
#include "oci.h"
#include "runtime.h"
#include "tools/common/process.h"
#include "version.h"
#include <getopt.h>

static const char help[] =
    "Usage: thaw-pack [OPTION...] --name NAME --train COMMAND -- JAVA_ARGUMENT...\n"
    "\n"
    "Makes one folder that runs a Java program from a snapshot, where no Java is installed. The JAVA_ARGUMENTs\n"
    "are those that `java` would get: options, and then -jar JAR, or -cp PATH CLASS, or -p PATH -m MODULE.\n"
    "\n"
    "  --name NAME          the tool's name. Its launcher is bin/NAME in the folder\n"
    "  --train COMMAND      a shell command that gives NAME a typical job, and ends with status 0. What it\n"
    "                       leaves running gets SIGTERM. May be repeated; each one runs more than once\n"
    "  --check COMMAND      tries the finished folder, in place of the first training command. May be repeated\n"
    "  --output FOLDER      the folder to make; ./NAME by default\n"
    "  --include PATH       copy a file or folder too. In the JAVA_ARGUMENTs, $APPDIR stands for where it goes\n"
    "  --add-modules LIST   modules of the JDK that are needed beyond those that are found, with commas\n"
    "  --modules LIST       take only these, and those that they require\n"
    "  --keep-private       also store generated classes and those of private files, for all to read\n"
    "  --oci FILE           also write the folder as a container image, in an OCI archive\n"
    "  --tag REFERENCE      the image's name; NAME:latest by default\n"
    "  --help, --version\n"
    "\n"
    "Example: thaw-pack --name fmt --train 'fmt Sample.java' -- -jar formatter.jar\n";

static const struct option options[] = {
    {"name", required_argument, NULL, 'n'},
    {"train", required_argument, NULL, 't'},
    {"check", required_argument, NULL, 'c'},
    {"output", required_argument, NULL, 'o'},
    {"include", required_argument, NULL, 'i'},
    {"add-modules", required_argument, NULL, 'a'},
    {"modules", required_argument, NULL, 'm'},
    {"keep-private", no_argument, NULL, 'k'},
    {"oci", required_argument, NULL, 'O'},
    {"tag", required_argument, NULL, 'T'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},
    {0},
};

static void take_option(Order *order, int option, Words *module_lists) {
    if (optarg && !*optarg) stop("an option has an empty value");
    switch (option) {
    case 'n': order->name = optarg; break;
    case 't': VEC_PUSH(&order->trainings, optarg); break;
    case 'c': VEC_PUSH(&order->checks, optarg); break;
    case 'o': order->output = optarg; break;
    case 'i': VEC_PUSH(&order->included, path_in_real_folder(optarg)); break;
    case 'm': order->has_all_modules = true; __attribute__((fallthrough));
    case 'a': VEC_PUSH(module_lists, optarg); break;
    case 'k': order->keeps_private = true; break;
    case 'O': order->oci = path_in_real_folder(optarg); break;
    case 'T': order->reference = optarg; break;
    case 'h': exit(fputs(help, stdout) == EOF);
    case 'v': exit(puts("thaw-pack " THAW_VERSION) == EOF);
    default: stop("--help lists the options. Those for Java come after a --");
    }
}

static void check_name(const char *name) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.";
    if (!name) stop("give the tool a --name; --help shows how");
    if (name[strspn(name, allowed)] || strchr("-+.", *name))
        stop("the name '%s' must start with a letter, a digit or _, and may also have - + and .", name);
    if (!strcmp(name, "java") || !strcmp(name, "thaw")) stop("the folder needs the name %s for the VM", name);
}

static void complete_image(Order *order) {
    if (!order->oci && order->reference) stop("--tag needs --oci");
    if (!order->oci) return;
    if (path_is_within(order->oci, order->output)) stop("the image %s cannot lie in the folder", order->oci);
    if (!order->reference) order->reference = memory_format("%s:latest", order->name);
    if (!oci_is_reference(order->reference))
        stop("'%s' cannot name an image: give a --tag such as tool:1.0, in lower case", order->reference);
}

Order order_parse(int argc, char **argv) {
    Order order = {0};
    Words module_lists = {0};
    for (int option; (option = getopt_long(argc, argv, "+h", options, NULL)) != -1;)
        take_option(&order, option, &module_lists);
    check_name(order.name);
    if (!order.trainings.count) stop("give at least one --train command; --help shows how");
    if (!order.checks.count) VEC_PUSH(&order.checks, order.trainings.items[0]);
    order.output = path_in_real_folder(order.output ?: order.name);
    if (strchr(order.output, ':')) stop("%s has a colon, which Java's paths cannot hold", order.output);
    complete_image(&order);

    process_drop_java_options();
    unsetenv("CLASSPATH");
    order.program = program_parse((const char *const *)argv + optind);
    runtime_add_modules(&order.modules, "java.base");
    for (size_t i = 0; i < module_lists.count; i++) runtime_add_modules(&order.modules, module_lists.items[i]);
    free(module_lists.items);
    return order;
}
