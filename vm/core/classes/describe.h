/* Classes and loaders in the words of HotSpot's error messages, which tools and tests match. The text of each macro
 * lives until the end of the enclosing block. */
#pragma once
#include "loader.h"

enum { DESCRIPTION_SIZE = 1024 };

/* "'app'", or "com.example.Loader @1b6d3586". */
const char *loader_name(const Loader *loader, char *buffer);
/* "A is in unnamed module of loader 'app'" */
const char *class_place(const Class *cls, char *buffer);
/* The same, then ", parent loader 'app'" unless its loader is built in. */
const char *class_place_and_parent(const Class *cls, char *buffer);
/* "A and B are in ...", or each one's place. */
const char *class_places(const Class *a, const Class *b, char *buffer);
#define LOADER_NAME(loader) loader_name(loader, (char[DESCRIPTION_SIZE]){0})
#define CLASS_PLACE(cls) class_place(cls, (char[DESCRIPTION_SIZE]){0})
#define CLASS_PLACE_AND_PARENT(cls) class_place_and_parent(cls, (char[DESCRIPTION_SIZE]){0})
#define CLASS_PLACES(a, b) class_places(a, b, (char[DESCRIPTION_SIZE]){0})

/* "interface", "abstract class" or "class". */
const char *class_kind_name(const Class *cls);
