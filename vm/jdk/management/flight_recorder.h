#pragma once
#include "vm/core/threads/native.h"

/* For each class of the run-time image, before it is laid out. The classes that EventFactory makes override a final
 * method of jdk.jfr.Event, so HotSpot lets all of them be overridden. */
void flight_recorder_open_event(Class *draft);

/* Replaces the methods that would list what only a recorder has. */
NativeFunction flight_recorder_empty_list;
