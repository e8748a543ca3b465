/* From RAM class back to class file. Nothing here collects garbage or runs Java. */
#pragma once
#include "base/memory.h"
#include "ram_class.h"

/* Adds the class file of the present version of `cls` to `bytes`. A class that the JDK's image gave gets those very
 * bytes. Any other is rebuilt, alike in every run: its constants keep their indexes, and of its attributes those are
 * lost that the parser does not keep. */
void class_file_of(const Class *cls, ByteVec *bytes);
/* Copies `code_length` bytes of code as the class file had them. */
void body_copy_code(const MethodBody *body, uint8_t *code);
/* Adds only the constants of a class or version, without their count. */
void class_file_constants(const Class *cls, ByteVec *bytes);
