/* Giving a stored class to the first loader that defines its bytes; adopt.c explains it. Nothing here collects garbage
 * or runs Java. */
#pragma once
#include "frozen.h"
#include "vm/core/classes/load.h"

/* Hashes the bytes together with all else that decides what class they give, but for the supertypes. */
ContentHash adopt_content_of(const ClassDefinition *definition, bool trusted, bool vm_annotations);

/* A stored class with this content that `loader` could take, or NULL. */
Class *adopt_find(const Loader *loader, const ContentHash *content);
/* Makes the definition's loader its owner, unless another definition came first. It stays frozen, and in no table or
 * segment. */
bool adopt_claim(Class *cls, const ClassDefinition *definition);

/* The same for a version of `cls` (vm/core/classes/version.h), which goes to the class's segments. Each is given once.
 */
ContentHash adopt_content_of_version(Bytes class_file);
Class *adopt_version(const Class *cls, const ContentHash *content, Bytes class_file);
