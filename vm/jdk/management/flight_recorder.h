#pragma once
#include "ram_class.h"

/* For each class of the run-time image, before it is laid out. The classes that EventFactory makes override a final
 * method of jdk.jfr.Event, so HotSpot lets all of them be overridden. */
void flight_recorder_open_event(Class *draft);
