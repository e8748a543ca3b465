/* The application loader's URLClassPath, and all that the snapshot's code knows of its private members. Only the
 * functions that take a thread run Java. They root their results, and give false or null with an exception pending. */
#pragma once
#include "ram_class.h"

/* Its monitor guards its lists. */
void library_path_lock(Thread *t);
void library_path_unlock(Thread *t);
/* Keeps an object alive, and where it is, for good. */
Ref *library_keep(Ref object);

/* The URL for each element of the class path, in order, and then null. */
Ref library_path_element(size_t index);

/* An entry that the library has opened. */
typedef struct {
    Ref url;      /* The code source of its classes. */
    Ref jar_file; /* Null unless it is a jar. */
    Ref folder;   /* A File; null unless it is a folder. */
} LibraryEntry;
/* False if it has not opened that many. */
bool library_path_entry(size_t index, LibraryEntry *entry);
/* Its canonical path, for the caller to free. */
char *library_folder_path(Ref folder);

/* Has the library search for the file of `cls`, and thus open all that loading it would. */
bool library_path_search(Thread *t, const Class *cls);

/* What follows "file:" in a URL that has no host, query or fragment, for the caller to free. NULL for any other. */
char *library_url_path(Ref url);
Ref library_resolve_url(Thread *t, Ref base, const char *link);

/* The descriptor that a JarFile reads. */
int library_jar_descriptor(Ref jar_file);
/* Whether multi-release jars give the classes that the VM's options say. A program can change that by setting a
 * property before the first jar is opened. The first initializes JarFile, as opening one does. */
bool library_prepare_for_jar(Thread *t, bool has_versions, bool *follows_options);
bool library_jar_follows_options(Ref jar_file);

bool library_has_read_manifest(Ref jar_file);
/* Leaves the JarFile of an unsigned jar as if it had read `manifest`, which may be null. */
bool library_give_manifest(Thread *t, Ref jar_file, Ref manifest);
/* Both may give a null `manifest`. */
bool library_manifest_of(Thread *t, Ref jar_file, Ref *manifest);
bool library_parse_manifest(Thread *t, Bytes bytes, Ref *manifest);

/* A call in which the application loader is about to open a jar. */
typedef struct JarRequest JarRequest;
/* Lets the call go on, for the file at `path`, or if that is NULL for the one that it names. Gives the JarFile. */
Ref library_open_jar(Thread *t, const JarRequest *request, const char *path);
/* The same for the file that it names, but if that fails with an Exception, it gives null with nothing pending. */
Ref library_try_jar(Thread *t, const JarRequest *request);
bool library_close_jar(Thread *t, Ref jar_file);
/* Ends the call as if there were no file at `path`. Gives null. */
Ref library_miss_jar(Thread *t, const char *path);

/* Answers those calls, each with one of the functions above. */
typedef struct {
    Ref (*open_on_class_path)(Thread *t, const JarRequest *request, Ref url);   /* With the monitor held. */
    Ref (*open_module)(Thread *t, const JarRequest *request, const char *path); /* NULL if no module is followed. */
} JarOpener;
extern JarOpener library_jar_opener;
