/* Faults and aborts. Those that compiled code does not claim end the process with a report on stderr. */
#pragma once

void crash_install_handlers(void);
