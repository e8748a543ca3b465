/* The program to pack: its Java command line, read by the VM's own parser, and the files that it names. */
#pragma once
#include "tools/common/words.h"

typedef struct {
    const char *jdk;
    /* The jars and folders, with those that manifests add. They keep their places below `root`, so that the manifests'
     * relative paths hold. */
    Words files;
    const char *root;
    Words words;             /* The command line for the launcher, with its paths in the folder. */
    Words training_options;  /* Those that concern only the writing of the snapshot. */
    Words named_modules;     /* What the options name, of the JDK's modules or the program's. */
    const char *module_path; /* As given, or NULL. */
} Program;

/* `words` ends with NULL. Stops at bad input. Opens the JDK's image too. */
Program program_parse(const char *const *words);
/* Where a member of `files` goes in the folder `app`. */
char *program_place(const Program *program, const char *file, const char *app);
