/* Where this Thaw's files are. They are found from the executable or libjvm.so, so the installed tree can be moved. */
#pragma once

/* The folder that holds bin/ and lib/. Without /proc, one that does not exist. */
const char *installation_folder(void);
