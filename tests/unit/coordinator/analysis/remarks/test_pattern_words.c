#include "tests/unit/unit.h"

#include "coordinator/analysis/remarks/remark_filter.h"

static void assert_words(const char *pattern, const char *wanted)
{
    struct pattern_words words = {0};
    struct buffer shown = {0};
    pattern_words_add(&words, pattern);
    for (size_t i = 0; i < words.all.count; i++)
        buffer_printf(&shown, "%zu:%.*s ", words.all.items[i].choice,
                      BYTES_FORMAT(words.all.items[i].text));
    assert_string_equal(buffer_text(&shown), wanted);
    buffer_free(&shown);
    array_free(&words.all);
}

TEST(usual_patterns_give_their_words)
{
    assert_words("^ns::Widget::draw$", "0:ns 0:Widget 0:draw ");
    assert_words("\\bparse_.*\\(int\\)", "0:parse_ 0:int ");
    assert_words("colou?r|shade", "0:colo 0:r 1:shade ");
    assert_words("(?i)widget", "");
}

static bool has_a_choice(const struct pattern_words *words, struct bytes text)
{
    for (size_t choice = 0; choice < words->choice_count; choice++) {
        bool all = true;
        for (size_t i = 0; i < words->all.count; i++)
            all &=
                words->all.items[i].choice != choice || bytes_find(text, words->all.items[i].text);
        if (all)
            return true;
    }
    return false;
}

static void add_random(struct buffer *out, const char *const *pieces, size_t count, uint64_t *seed)
{
    out->size = 0;
    for (size_t left = random_below(seed, 8); left; left--)
        buffer_add_text(out, pieces[random_below(seed, count)]);
}

TEST(a_text_that_matches_has_the_words)
{
    static const char *const syntax[] = {
        "a", "b", "ab", "A",     "?",    "*",   "+",   "|",   "(",     ")",    "[",    "]", ".",
        "^", "$", ":",  "{0,1}", "(?i)", "\\b", "\\Q", "\\E", "\\x61", "\\\\", "(?#)", "\\"};
    static const char *const letters[] = {"a", "b", "A", ":", "|", "\\"};
    struct buffer pattern = {0}, text = {0};
    uint64_t seed = 1;
    size_t matches = 0;
    for (int round = 0; round < 20000; round++) {
        add_random(&pattern, syntax, COUNT_OF(syntax), &seed);
        const char *patterns[] = {buffer_text(&pattern)};
        struct filter_settings settings = {.include[FIELD_FUNCTION] = {patterns, 1}};
        struct remark_filter *filter = remark_filter_new(&settings, &(struct error){0});
        struct pattern_words words = {0};
        pattern_words_add(&words, patterns[0]);
        for (int i = 0; filter && i < 20; i++) {
            add_random(&text, letters, COUNT_OF(letters), &seed);
            struct bytes form = buffer_bytes(&text);
            if (!remark_filter_allows(filter, FIELD_FUNCTION, &form, 1))
                continue;
            matches += words.all.count > 0;
            if (!has_a_choice(&words, form))
                fail_msg("/%s/ matches \"%s\"", patterns[0], buffer_text(&text));
        }
        array_free(&words.all);
        remark_filter_free(filter);
    }
    assert_true(matches > 1000);
    buffer_free(&pattern);
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(usual_patterns_give_their_words),
        cmocka_unit_test(a_text_that_matches_has_the_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
