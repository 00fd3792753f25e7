#include "apitrace/records/marks.h"

#include <fnmatch.h>
#include <string.h>

#include "core/array.h"

static const struct {
    const char *pattern;
    enum apitrace_mark mark;
} marks[] = {
    {"glXSwapBuffers", MARK_FRAME_END},
    {"glXSwapBuffersMscOML", MARK_FRAME_END},
    {"eglSwapBuffers", MARK_FRAME_END},
    {"eglSwapBuffersWithDamage???", MARK_FRAME_END},
    {"wglSwapBuffers", MARK_FRAME_END},
    {"wglSwapLayerBuffers", MARK_FRAME_END},
    {"wglSwapMultipleBuffers", MARK_FRAME_END},
    {"CGLFlushDrawable", MARK_FRAME_END},
    {"glFrameTerminatorGREMEDY", MARK_FRAME_END},
    {"IDirect3DDevice[89]*::Present*", MARK_FRAME_END},
    {"IDirect3DDevice9*::GetRenderTargetData", MARK_FRAME_END},
    {"IDirect3DSwapChain9*::Present", MARK_FRAME_END},
    {"IDXGI*SwapChain*::Present*", MARK_FRAME_END},

    {"glPushDebugGroup*", MARK_GROUP_PUSH},
    {"glPushGroupMarkerEXT", MARK_GROUP_PUSH},
    {"D3DPERF_BeginEvent", MARK_GROUP_PUSH},
    {"ID3DUserDefinedAnnotation::BeginEvent", MARK_GROUP_PUSH},

    {"glPopDebugGroup*", MARK_GROUP_POP},
    {"glPopGroupMarkerEXT", MARK_GROUP_POP},
    {"D3DPERF_EndEvent", MARK_GROUP_POP},
    {"ID3DUserDefinedAnnotation::EndEvent", MARK_GROUP_POP},
};

enum apitrace_mark apitrace_mark_of(struct apitrace_text function) {
    char name[64] = "";
    if (function.length >= sizeof name) {
        return MARK_NONE;
    }
    memcpy(name, function.bytes, function.length);
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (fnmatch(marks[i].pattern, name, 0) == 0) {
            return marks[i].mark;
        }
    }
    return MARK_NONE;
}
