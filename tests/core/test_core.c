#include "../support/check.h"

#include <string.h>

#include "cluster/stop.h"
#include "core/document.h"
#include "core/file.h"
#include "core/random.h"
#include "core/sort.h"
#include "core/spec.h"
#include "source/source.h"

/* The published answers: Random123's for a zero key and counter, and CRC-64/XZ's check value. */
static void streams_and_checksums_are_the_named_ones(void **state) {
    (void)state;
    lcs_stream stream = lcs_stream_open(0, 0, 0, 0);
    assert_int_equal(lcs_stream_word(&stream), 0xca36314c);
    assert_int_equal(lcs_stream_word(&stream), 0x16554d9e);
    assert_true(lcs_checksum("123456789", 9, 0) == 0x995dc9bbdf1939fa);
}

static void permutations_are_uniform(void **state) {
    (void)state;
    double counts[4][4] = {{0}};
    for (uint64_t shuffle = 0; shuffle < 40000; shuffle++) {
        uint32_t order[4];
        lcs_stream stream = lcs_stream_open(1, LCS_STREAM_PERMUTATION, shuffle, 4);
        lcs_stream_permutation(&stream, order, 4);
        for (size_t i = 0; i < 4; i++)
            counts[i][order[i]]++;
    }
    for (size_t i = 0; i < 16; i++)
        assert_near(counts[i / 4][i % 4], 10000, 5 * sqrt(40000 * 0.25 * 0.75));
}

static void awkward_texts_survive_labels_lists_and_yaml(void **state) {
    (void)state;
    static const char alphabet[] = "a \"'\\=,:#\t\n[]{}*&-~%";
    lcs_stream stream = lcs_stream_open(3, LCS_STREAM_TESTS, 0, 0);
    for (int trial = 0; trial < 2000; trial++) {
        char text[9] = "";
        for (size_t i = lcs_stream_below(&stream, 8) + 1; i-- > 0;)
            text[i] = alphabet[lcs_stream_below(&stream, sizeof alphabet - 1)];
        lcs_pool pool = {0};
        lcs_error error;
        lcs_config written = lcs_config_start(&lcs_file_source.kind), read;
        assert_ok(lcs_config_set(&written, "train", text, &pool, &error));
        assert_ok(
            lcs_spec_parse(lcs_spec_write(&written, &pool), lcs_source_find, &pool, &read, &error));
        assert_string_equal(lcs_config_text(&read, "train"), text);

        lcs_text list = {0}, yaml = {0};
        const char **items;
        lcs_list_add(&list, text);
        lcs_list_add(&list, text);
        assert_true(lcs_list_has(lcs_text_string(&list), text) || !*text);
        assert_false(lcs_list_has(lcs_text_string(&list), lcs_pool_printf(&pool, "%s,", text)));
        assert_int_equal(lcs_list_split(lcs_text_keep(&list, &pool), &pool, &items), 2);
        assert_string_equal(items[1], text);

        lcs_node *root;
        lcs_node_write(
            &(lcs_node){.type = LCS_NODE_MAP, .first = &(lcs_node){.key = "k", .text = text}},
            &yaml);
        assert_ok(lcs_document_parse(yaml.data, yaml.length, "text", &pool, &root, &error));
        assert_string_equal(root->first->text, text);
        lcs_text_free(&yaml);
        lcs_pool_free(&pool);
    }
}

static void time_limits_follow_slurm_but_a_bare_number_is_seconds(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double seconds;
    } good[] = {{"90", 90},     {"0.5", 0.5},      {"2:05", 125},       {"1:02:03", 3723},
                {"1-2", 93600}, {"1-2:03", 93780}, {"1-2:03:04", 93784}};
    static const char *const bad[] = {"", "0", "-5", "1:", "1:2:3:4", "1:2-3", "5m", "1-2:3:4:5"};
    lcs_error error;
    double seconds;
    for (size_t i = 0; i < LCS_LENGTH(good); i++) {
        assert_ok(lcs_parse_time_limit(good[i].text, &seconds, &error));
        assert_near(seconds, good[i].seconds, 0);
    }
    for (size_t i = 0; i < LCS_LENGTH(bad); i++)
        assert_int_equal(lcs_parse_time_limit(bad[i], &seconds, &error), LCS_BAD_INPUT);
}

static void keys_sort_as_their_numbers_do_and_ties_stay_in_order(void **state) {
    (void)state;
    lcs_stream stream = lcs_stream_open(1, 0, 0, 0);
    for (uint32_t count = 0; count < 300; count += 7) {
        double numbers[300];
        lcs_keyed items[600];
        for (uint32_t i = 0; i < count; i++) {
            double whole = (double)lcs_stream_below(&stream, 9) - 4;
            numbers[i] = ldexp(whole, 300 * ((int)lcs_stream_below(&stream, 3) - 1));
            items[i] = (lcs_keyed){lcs_key_of(i % 2 ? numbers[i] : -(0 - numbers[i])), i};
        }
        const lcs_keyed *sorted = lcs_sort_keyed(items, items + count, count);
        for (uint32_t i = 0; i < count; i++) {
            double own = numbers[sorted[i].item],
                   last = i ? numbers[sorted[i - 1].item] : -INFINITY;
            assert_true(lcs_number_of_key(sorted[i].key) == own);
            assert_true(last < own || (last == own && sorted[i - 1].item < sorted[i].item));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_and_checksums_are_the_named_ones),
        cmocka_unit_test(keys_sort_as_their_numbers_do_and_ties_stay_in_order),
        cmocka_unit_test(permutations_are_uniform),
        cmocka_unit_test(awkward_texts_survive_labels_lists_and_yaml),
        cmocka_unit_test(time_limits_follow_slurm_but_a_bare_number_is_seconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
