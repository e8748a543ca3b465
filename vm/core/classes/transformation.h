/* What agents have made of a class file, and what the VM keeps of that. vm/api/jvmti asks them. */
#pragma once
#include "loader.h"

typedef struct {
    Bytes bytes;      /* The last answer, or the file that the agents were given. */
    ByteVec answer;   /* Holds `bytes`, if any agent has answered. */
    ByteVec original; /* What the first agent that can retransform has answered to, if any has. */
} Transformation;

void transformation_free(Transformation *transformation);

/* Once `cls` has the transformation's bytes: keeps what a retransformation must start from. It takes `original` over.
 */
void transformation_commit(const Class *cls, Transformation *transformation);
/* Appends what has been kept to `bytes`. False if the class as it is now will do. */
bool transformation_original(const Class *cls, ByteVec *bytes);
/* For a loader that has died. */
void transformation_forget(Loader *keeper);

/* Lets the module of a class that an agent changes read the agent's classes, as java.lang.instrument promises. Runs
 * Java; false means that an exception is pending. */
bool transformation_add_reads(Thread *t, const Class *cls);
