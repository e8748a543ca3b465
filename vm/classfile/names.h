/* The names of classes and members as Java writes them. They work on frozen classes too. */
#pragma once
#include "questions.h"
#include "ram_class.h"

/* Writes "int java.lang.String.indexOf(int, int)", cut to fit, and returns `buffer`. */
const char *method_java_name(const Method *method, char *buffer, size_t size);
/* For messages: the text lives until the end of the enclosing block. */
#define METHOD_JAVA_NAME(method) method_java_name(method, (char[1024]){0}, 1024)
/* The same for a method or field that may not exist. `owner` may be NULL. */
const char *member_java_name(const Class *owner, const Symbol *name, const Symbol *descriptor, char *buffer,
                             size_t size);
#define MEMBER_JAVA_NAME(owner, name, descriptor) member_java_name(owner, name, descriptor, (char[1024]){0}, 1024)
