#include "coordinator/analysis/diff/topic_roles.h"

struct pass_facts {
    const char *pass;
    const char *family; // NULL for a pass whose remarks are no decisions
    const char *participle;
    enum subject subject;
    bool fails_silently;
};

static const struct pass_facts passes[] = {
    {"inline", "inline", "inlined", SUBJECT_CALLEE, false},
    {"always-inline", "inline", "inlined", SUBJECT_CALLEE, false},
    {"module-inline", "inline", "inlined", SUBJECT_CALLEE, false},
    {"sample-profile-inline", "inline", "inlined", SUBJECT_CALLEE, false},
    {"sil-inliner", "inline", "inlined", SUBJECT_CALLEE, false},
    {"einline", "inline", "inlined", SUBJECT_CALLEE, false},
    {"loop-vectorize", "vectorize", "vectorized", SUBJECT_LOOP, true},
    {"", "vectorize", "vectorized", SUBJECT_LOOP, true}, // of a loop with a pragma
    {"vect", "vectorize", "vectorized", SUBJECT_LOOP, true},
    {"slp-vectorizer", "slp", "vectorized", SUBJECT_NONE, true},
    {"slp", "slp", "vectorized", SUBJECT_NONE, true},
    {"loop-unroll", "unroll", "unrolled", SUBJECT_LOOP, true},
    {"cunroll", "unroll", "unrolled", SUBJECT_LOOP, true},
    {"cunrolli", "unroll", "unrolled", SUBJECT_LOOP, true},
    {"loop-idiom", "idiom", "replaced by a library call", SUBJECT_LOOP, true},
    {"loop-delete", "delete", "optimized away", SUBJECT_LOOP, true},
    {"licm", "licm", "moved out of the loop", SUBJECT_INSTRUCTION, true},
    {"gvn", "gvn", "eliminated", SUBJECT_NONE, false},
    {"tailcallelim", "tail", "turned into a loop", SUBJECT_NONE, true},
    {"pgo-icall-prom", "promote", "promoted to a direct call", SUBJECT_NONE, false},
    {.pass = "TTI"},
    {.pass = "annotation-remarks"},
    {.pass = "deadargelim"},
    {.pass = "lto"},
    {.pass = "regalloc"},          // spills are compared by number
    {.pass = "transform-warning"}, // repeats the pass's own miss
};

static bool is_any(struct bytes text, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (bytes_equal(text, bytes_of(words[i])))
            return true;
    return false;
}

static const struct pass_facts *facts_of(struct bytes pass)
{
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (bytes_equal(pass, bytes_of(passes[i].pass)))
            return &passes[i];
    return NULL;
}

static enum role role_of(enum remark_kind kind, struct bytes name, bool of_vectorizer)
{
    static const char *const asides[] = {"tailcall-readnone",
                                         "tailcall",
                                         "InliningAttempt",
                                         "InterleavingNotBeneficial",
                                         "InterleavingAvoided",
                                         "InterleavingNotBeneficialAndDisabled",
                                         "InterleavingBeneficialButDisabled"};
    if (is_any(name, asides, COUNT_OF(asides)))
        return ROLE_IGNORED;
    if (kind == REMARK_PASSED) // a loop that was only interleaved is still scalar
        return of_vectorizer && bytes_equal(name, BYTES("Interleaved")) ? ROLE_MISSED : ROLE_DONE;
    if (kind == REMARK_MISSED || kind == REMARK_FAILURE)
        return ROLE_MISSED;
    return of_vectorizer ? ROLE_REASON : ROLE_IGNORED;
}

struct topic_role topic_role_of(const struct remark_table *table, const struct remark_topic *topic)
{
    struct bytes pass = remark_string(table, topic->pass), name = remark_string(table, topic->name);
    if (bytes_equal(pass, BYTES("prologepilog")) || bytes_equal(pass, BYTES("asm-printer")))
        return (struct topic_role){.role = ROLE_CODEGEN};
    const struct pass_facts *facts = facts_of(pass);
    bool unnamed = bytes_equal(name, BYTES("success")) || bytes_equal(name, BYTES("failure"));
    if (!facts)
        return (struct topic_role){role_of(topic->kind, name, false), .family = hash_bytes(pass),
                                   .unnamed = unnamed};
    if (!facts->family)
        return (struct topic_role){.role = ROLE_IGNORED};
    // GCC's notes are a trace of its work, and its misses hold the reasons.
    bool of_vectorizer = !strcmp(facts->family, "vectorize") && !bytes_equal(pass, BYTES("vect"));
    return (struct topic_role){
        .role = role_of(topic->kind, name, of_vectorizer),
        .subject = facts->subject,
        .family = hash_bytes(bytes_of(facts->family)),
        .fails_silently = facts->fails_silently,
        .awaits_link = bytes_equal(name, BYTES("NoDefinition")),
        .unnamed = unnamed,
    };
}

enum role role_by_words(struct topic_role role, struct bytes words)
{
    bool explains = role.role == ROLE_MISSED && role.family == hash_bytes(BYTES("vectorize")) &&
                    !bytes_starts_with(words, BYTES("couldn't vectorize loop"));
    return explains ? ROLE_REASON : role.role;
}

bool argument_is_reason(struct bytes key)
{
    static const char *const keys[] = {"Reason", "ClobberedBy", "VectorizationFactor",
                                       "UnrollCount"};
    return is_any(key, keys, COUNT_OF(keys));
}

const char *pass_participle(struct bytes pass)
{
    const struct pass_facts *facts = facts_of(pass);
    return facts ? facts->participle : NULL;
}

bool pass_decides_loops(struct bytes pass)
{
    const struct pass_facts *facts = facts_of(pass);
    return facts && facts->subject == SUBJECT_LOOP;
}
