/* thaw-snapshot: looks into snapshots, and asks a running VM for one. See docs/snapshots.md. */
#include "base/space.h"
#include "commands.h"
#include "print.h"
#include "tools/common/process.h"
#include <limits.h>

typedef struct {
    const char *name, *operands, *summary;
    int least, most;
    Answer (*run)(char **operands);
} Subcommand;

static const Subcommand subcommands[] = {
    {"info", "FILE", "what it was made from, and its sizes by section and package", 1, 1, command_info},
    {"classes", "FILE", "its classes", 1, 1, command_classes},
    {"verify", "FILE", "whether it is whole, and from this build of Thaw", 1, 1, command_verify},
    {"explain", "FILE ARGUMENT...", "whether `thaw ARGUMENT...` would use it, and if not, why", 2, INT_MAX,
     command_explain},
    {"diff", "OLD NEW", "what two snapshots differ in", 2, 2, command_diff},
    {"write", "PID", "has a running VM write the file that its options name", 1, 1, command_write},
    {"cache", "[clear]", "lists or removes the snapshots that -Xsnapshot has kept", 0, 1, command_cache},
};

static void print_help(FILE *stream) {
    fputs("usage: thaw-snapshot COMMAND [--json] OPERAND...\n", stream);
    for (const Subcommand *each = subcommands; each < subcommands + COUNT_OF(subcommands); each++)
        fprintf(stream, "  %-8s %-17s %s\n", each->name, each->operands, each->summary);
    fputs("The exit status is 0 for yes or the same, 1 for no or different, and 2 for bad input.\n", stream);
}

static const Subcommand *find_subcommand(const char *name) {
    for (size_t i = 0; i < COUNT_OF(subcommands); i++)
        if (!strcmp(subcommands[i].name, name)) return &subcommands[i];
    stop("unknown command '%s'; --help lists them", name);
}

/* Leaves the command and its operands in `words`, and gives their number. What follows explain's file is the VM's. */
static int take_options(char **words, bool *as_json) {
    int count = 0;
    for (char **word = words; *word; word++) {
        if (**word != '-' || (count >= 2 && !strcmp(words[0], "explain"))) {
            words[count++] = *word;
        } else if (!strcmp(*word, "--json")) {
            *as_json = true;
        } else if (!strcmp(*word, "--help") || !strcmp(*word, "-h")) {
            print_help(stdout);
            exit(EXIT_SUCCESS);
        } else {
            stop("unknown option '%s'; --help lists them", *word);
        }
    }
    words[count] = NULL;
    return count;
}

int main(int argc, char **argv) {
    bool as_json = false;
    const int operand_count = take_options(argv + (argc > 0), &as_json) - 1;
    if (operand_count < 0) {
        print_help(stderr);
        return 2;
    }
    const Subcommand *subcommand = find_subcommand(argv[1]);
    if (operand_count < subcommand->least || operand_count > subcommand->most)
        stop("usage: thaw-snapshot %s [--json] %s", subcommand->name, subcommand->operands);
    Error error;
    if (!space_reserve(0, &error)) stop("%s", error.message);

    const Answer answer = subcommand->run(argv + 2);
    (as_json ? print_as_json : print_as_text)(answer.facts);
    if (fflush(stdout) || ferror(stdout)) stop("cannot write the answer: %m");
    return answer.is_negative ? EXIT_FAILURE : EXIT_SUCCESS;
}
