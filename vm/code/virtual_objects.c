#include "vm/code/virtual_objects.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/roots.h"

static void root_fields(Thread *t, const FrameLink *link, Site site) {
    for (SiteValue value; site_next_value(&site, &value);)
        if (value.level == STATE_OBJECT_LEVEL && value.width == WIDTH_REFERENCE && !is_virtual_reference(&value))
            root_local(t, (Ref)frame_value(link, &value));
}

static bool allocate_all(Thread *t, Site site, Ref *objects) {
    int32_t length = 0;
    for (SiteValue value; site_next_value(&site, &value);) {
        const VirtualField field = {.slot = value.slot};
        if (value.level != STATE_OBJECT_LEVEL) continue;
        if (field.offset == offsetof(ObjectHeader, cls)) {
            Class *cls = space_at((uint32_t)value.number);
            objects[field.object] = class_is_array(cls) ? array_new(t, cls, length) : object_new(t, cls);
            if (!objects[field.object]) return false;
        }
        length = (int32_t)value.number;
    }
    return true;
}

static void fill_in(const FrameLink *link, Site site, const Ref *objects, InterpretedFrame *const *frames) {
    for (SiteValue value; site_next_value(&site, &value);) {
        const uint64_t bits = is_virtual_reference(&value) ? objects[value.number] : frame_value(link, &value);
        const VirtualField field = {.slot = value.slot};
        if (value.level != STATE_OBJECT_LEVEL) {
            if (is_virtual_reference(&value)) frames[value.level]->locals[value.slot - 1] = SLOT_REF | bits;
        } else if (value.width == WIDTH_REFERENCE) {
            ref_store(object_field(objects[field.object], field.offset), (Ref)bits);
        } else {
            memcpy(object_field(objects[field.object], field.offset), &bits, (size_t)1 << field.size_log2);
        }
    }
}

void virtual_objects_make(Thread *t, const FrameLink *link, const Site *site, InterpretedFrame *const *frames) {
    Ref objects[MOST_VIRTUAL_OBJECTS + 1];
    const RootScope scope = scope_open(t);
    root_fields(t, link, *site);
    if (allocate_all(t, *site, objects)) fill_in(link, *site, objects, frames);
    scope_close(t, scope);
}
