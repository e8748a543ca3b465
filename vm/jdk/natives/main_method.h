/* Calling the main method that LauncherHelper.checkAndLoadMain has chosen (JLS 12.1.4). */
#pragma once
#include "vm/core/threads/thread.h"

/* Initializes `cls`, and makes an instance of it if the method needs one. False with an exception pending. */
bool main_method_call(Thread *t, Class *cls, Ref arguments);
