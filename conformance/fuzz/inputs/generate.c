#include "fuzz/inputs/generate.h"

#include "core/random.h"

/* Each input has only some of the features. With all of them, the commonest bug would end nearly
 * every input before it reached another. */
static uint64_t draw_features(struct dice *dice, uint64_t allowed) {
    static const struct {
        unsigned feature;
        unsigned one_in;
    } rare[] = {{HAS_BIG_ENDIAN, 5},     {HAS_UNKNOWN_RECORD, 3}, {HAS_UNKNOWN_ARGUMENT, 3},
                {HAS_EXTRA_WORDS, 3},    {HAS_SECOND_TRACE, 3},   {HAS_DOUBT, 3},
                {HAS_PROVIDER_EVENT, 2}, {HAS_LONG, 2},           {HAS_ERROR, 8}};
    uint64_t features = fxl_random(&dice->state);
    features |= one_in(dice, 2) ? fxl_random(&dice->state) : 0;
    features |= one_in(dice, 2) ? FEATURE(HAS_ARGUMENTS) : 0;
    for (size_t i = 0; i < COUNT_OF(rare); i++) {
        features &= one_in(dice, rare[i].one_in) ? UINT64_MAX : ~FEATURE(rare[i].feature);
    }
    features &= allowed & ~TYPE_FEATURES;
    for (size_t i = (size_t)roll_magnitude(dice, 8); i > 0; i--) {
        features |= FEATURE(draw_feature(dice, allowed & TYPE_FEATURES));
    }
    /* A reference has to have one form or the other. */
    features |= allowed & FEATURE(HAS_INLINE_TEXT) ? 0 : allowed & FEATURE(HAS_INDEXED_TEXT);
    features |= allowed & FEATURE(HAS_INLINE_THREAD) ? 0 : allowed & FEATURE(HAS_INDEXED_THREAD);
    return features;
}

static uint64_t allowed_features(const struct scenario *owner, uint64_t avoided) {
    uint64_t declared = ~undeclared_features(owner);
    uint64_t allowed = declared & ~avoided;
    if (!(allowed & TYPE_FEATURES)) {
        allowed |= declared & TYPE_FEATURES ? declared & TYPE_FEATURES : FEATURE(0);
    }
    return allowed;
}

enum origin_of_input generate_input(struct scenario *owner, struct recipe recipe,
                                    struct fxt_text_buffer *input) {
    struct composer composer = {.dice = {.state = recipe.seed, .owner = owner},
                                .script.side = owner->for_writer ? WRITERS : READERS};
    struct dice *dice = &composer.dice;
    uint64_t allowed = allowed_features(owner, recipe.avoided);
    dice->features = draw_features(dice, allowed);
    composer.script.big_endian = may_have(dice, HAS_BIG_ENDIAN);
    composer.index_seed = fxl_random(&dice->state);

    enum origin_of_input origin = GENERATED;
    if (!owner->for_writer && one_in(dice, recipe.is_long ? 8 : 2)) {
        origin = one_in(dice, 2) ? DAMAGED : MUTATED;
    }
    if (origin != GENERATED && recipe.own_trace.length > 0 && one_in(dice, 2)) {
        buffer_add(input, recipe.own_trace.data, recipe.own_trace.length);
    } else {
        if (recipe.is_long) {
            compose_long(&composer);
        } else {
            compose_short(&composer, (size_t)roll_magnitude(dice, origin == GENERATED ? 15 : 4));
        }
        render_script(&composer.script, input);
    }
    dice->features = allowed;
    if (origin == GENERATED || !(may_have(dice, HAS_ERROR) || may_have(dice, HAS_CUT))) {
        return GENERATED;
    }
    origin = may_have(dice, HAS_ERROR) ? origin : DAMAGED;
    (origin == MUTATED ? mutate_input : damage_input)(dice, input);
    return origin;
}
