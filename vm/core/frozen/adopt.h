/* Adoption: a stored class that no built-in loader's search gave belongs to no loader yet. The first loader to define
 * the same bytes, with the same supertypes, takes it over with its code. It has one owner in a process, even if
 * that is unloaded, and never freezes again. Nothing here collects garbage or runs Java.
 *
 * The classes that one loader defined in training form a family, and go to one loader, which takes no other family.
 * So classes share a run-time package now exactly if they did then. */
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
