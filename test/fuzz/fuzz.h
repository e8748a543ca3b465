/* What a libFuzzer target provides. The space is reserved before the first input. */
#pragma once
#include "base/memory.h"

void fuzz_one(Bytes input);
