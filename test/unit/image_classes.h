/* The classes of java.base as test data, with no VM around them. */
#pragma once
#include "vm/classfile/parser.h"

/* Stops the program if there is no such class. */
Bytes image_class_bytes(const char *name);
/* A ClassFinder that gives trusted classes with their superclasses and packages, but no interfaces. */
const Class *image_class_find(void *unused, const Symbol *name);

/* Parses a class as from a custom loader. It lasts until the next call, so any number of them fit in class space. */
Class *scratch_class_parse(Bytes bytes, Error *error);
/* Parses and verifies it. A superclass that is missing gives ERR_NONE. */
bool scratch_class_verify(Bytes bytes, Error *error);
