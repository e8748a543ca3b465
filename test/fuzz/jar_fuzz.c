#include "jar.h"
#include "test/fuzz/fuzz.h"

void fuzz_one(Bytes input) {
    JarSurvey survey;
    ByteVec manifest = {0};
    bool found;
    Error error;
    jar_survey(input, &survey, &error);
    free(survey.manifest.items);
    free(survey.index.items);
    jar_read_entry_in(input, "META-INF/MANIFEST.MF", &manifest, &found, &error);
    free(manifest.items);
}
