#include "vm/classfile/descriptor.h"

#define AS_INFO(type, keyword, Name, Box, member, letter, size, code, wider) \
    {type, #keyword, #Name, "java/lang/" #Box, "Ljava/lang/" #Box ";", wider},
const PrimitiveInfo primitive_infos[] = {PRIMITIVE_CLASSES(AS_INFO)};

bool descriptor_shape_method(Method *method) {
    char shape[UINT8_MAX];
    unsigned count = 0;
    if (!(method->access & ACC_STATIC)) shape[count++] = TYPE_REF;
    unsigned slots = count;
    const char *type = GET(method->descriptor)->text + 1;
    for (; *type != ')'; type = descriptor_skip(type)) {
        slots += 1 + type_is_wide(type_of_letter(*type));
        if (slots > UINT8_MAX) return false;
        shape[count++] = (char)type_of_letter(*type);
    }
    SET(method->shape, symbol_intern(shape, count));
    method->arg_count = (uint8_t)count;
    method->arg_slots = (uint8_t)slots;
    method->return_type = type_of_letter(type[1]);
    return true;
}
