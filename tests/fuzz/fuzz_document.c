/* YAML that parses can be written in flow style, which parses to the same. */
#include "harness.h"

#include "core/document.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    lcs_pool pool = {0};
    lcs_text first = {0}, second = {0};
    lcs_error error;
    lcs_node *root;
    if (lcs_document_parse((const char *)bytes, size, "input", &pool, &root, &error) == LCS_OK) {
        lcs_node_write(root, &first);
        require(lcs_document_parse(lcs_text_string(&first), first.length, "written", &pool, &root,
                                   &error) == LCS_OK);
        lcs_node_write(root, &second);
        require(strcmp(lcs_text_string(&first), lcs_text_string(&second)) == 0);
    }
    lcs_text_free(&first);
    lcs_text_free(&second);
    lcs_pool_free(&pool);
    return 0;
}
