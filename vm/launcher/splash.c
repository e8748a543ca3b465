/* The JDK's libsplashscreen.so owns the window, and java.awt.SplashScreen finds it there. */
#include "jar.h"
#include "vm/launcher/command.h"
#include <dlfcn.h>

typedef struct {
    int (*initialize)(void);
    int (*load_file)(const char *path);
    int (*load_memory)(void *data, int size);
    void (*set_names)(const char *image, const char *jar);
    void (*set_scale)(float scale);
    int (*scaled_name_size)(const char *image);
    unsigned char (*find_scaled)(const char *jar, const char *image, float *scale, char *name, size_t name_size);
} SplashLibrary;

static bool open_library(SplashLibrary *library) {
    char *const path = memory_format("%s/lib/libsplashscreen.so", vm_options.java_home);
    void *const handle = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
    free(path);
    if (!handle) return false; /* A headless JDK lacks it. */
    *library = (SplashLibrary){dlsym(handle, "SplashInit"),
                               dlsym(handle, "SplashLoadFile"),
                               dlsym(handle, "SplashLoadMemory"),
                               dlsym(handle, "SplashSetFileJarName"),
                               dlsym(handle, "SplashSetScaleFactor"),
                               dlsym(handle, "SplashGetScaledImgNameMaxPstfixLen"),
                               dlsym(handle, "SplashGetScaledImageName")};
    return library->initialize();
}

/* Empty if the jar lacks it or is damaged. */
static ByteVec read_entry(const char *jar, const char *name) {
    ByteVec content = {0};
    if (!jar_read_entry(jar, name, &content, &(bool){false}, &(Error){0})) content.count = 0;
    return content;
}

static bool load(const SplashLibrary *library, const char *jar, const char *image, float scale) {
    library->set_scale(scale);
    if (!jar) return library->load_file(image);
    const ByteVec content = read_entry(jar, image);
    const bool loaded = content.count && library->load_memory(content.items, (int)content.count);
    free(content.items);
    return loaded;
}

/* `image` is an entry of `jar`, or a file if that is NULL. A dense screen prefers a variant such as image@2x.png. */
static void show(const char *jar, const char *image) {
    SplashLibrary library;
    if (!open_library(&library)) return;
    const size_t size = (size_t)library.scaled_name_size(image);
    char *const scaled = memory_allocate(size);
    float scale = 1;
    if (!library.find_scaled(jar, image, &scale, scaled, size) || !load(&library, jar, scaled, scale))
        load(&library, jar, image, 1);
    free(scaled);
    library.set_names(image, jar);
}

void command_show_splash(const Command *command) {
    if ((!command->splash_image && command->mode != LAUNCH_JAR) || command->action != ACTION_RUN || !getenv("DISPLAY"))
        return;
    const char *const headless = options_property("java.awt.headless");
    if (headless && !strcmp(headless, "true")) return;
    if (command->splash_image) {
        show(NULL, command->splash_image);
        return;
    }
    const ByteVec manifest = read_entry(command->target, "META-INF/MANIFEST.MF");
    char *const image = manifest_value((Bytes){manifest.items, manifest.count}, "SplashScreen-Image: ");
    if (*image) show(command->target, image);
    free(image);
    free(manifest.items);
}
