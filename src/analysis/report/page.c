#include "analysis/report/page.h"

#include "analysis/markup.h"
#include "analysis/report/about_data.h"
#include "analysis/report/findings.h"

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<style>\n"
    "body { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; background: #fff;\n"
    "  max-width: 70rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }\n"
    "h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccc }\n"
    "nav a { margin-right: 1rem; color: #0061a0; display: inline-block }\n"
    "li { margin: 0.3rem 0; max-width: 56rem }\n"
    ".folded { list-style: none }\n"
    "summary { cursor: pointer }\n"
    "ul { margin: 0; padding-left: 1.2rem }\n"
    ".figures { display: grid; gap: 1rem; justify-items: center;\n"
    "  grid-template-columns: repeat(auto-fit, minmax(min(100%, 22rem), 1fr)) }\n"
    "figure { margin: 0.5rem auto; width: 100%; max-width: 40rem }\n"
    "figure > svg { width: 100%; height: auto }\n"
    "table { border-collapse: collapse; display: block; overflow-x: auto; margin: 0.5rem 0;\n"
    "  font-size: 14px; font-variant-numeric: tabular-nums; overflow-wrap: normal }\n"
    "th, td { padding: 0.15rem 1.1rem 0.15rem 0; text-align: left; vertical-align: top }\n"
    "th { border-bottom: 1px solid #999 }\n"
    "td { border-bottom: 1px solid #eee }\n"
    ".number { text-align: right }\n"
    ".number, .ranks td { white-space: nowrap }\n"
    ".scores { max-height: min(90vh, 52rem); width: fit-content; max-width: 100% }\n"
    ".scores td, .scores th { padding: 0.15rem 0.5rem; text-align: right }\n"
    ".scores th { position: sticky; left: 0; background: #fff; border: 0; font-weight: 400 }\n"
    ".scores th:first-child { text-align: left; z-index: 1 }\n"
    ".scores thead { position: sticky; top: 0; z-index: 2; box-shadow: 0 1px #999 }\n"
    ".best, .scores thead th { font-weight: 700 }\n"
    ".clear { background: #d5ecf9 }\n"
    ".section th { border: 0; padding-top: 0.8rem; color: #0061a0 }\n"
    "@media (max-width: 40rem) {\n"
    "  body { margin-top: 0 } h1 { font-size: 1.4rem } table { font-size: 12px }\n"
    "  .scores th:first-child { min-width: 7.5rem; overflow-wrap: anywhere }\n"
    "  .scores td, .scores th { padding: 0.15rem 0.25rem }\n"
    "  th, td { padding-right: 0.5rem } th.number { white-space: normal } }\n"
    ".task::first-letter { text-transform: uppercase }\n"
    ".note { border-left: 4px solid #e69f00; background: #fff8e8; padding: 0.3rem 0.7rem }\n"
    "pre { background: #f5f5f5; padding: 0.7rem; white-space: pre-wrap }\n"
    "</style>\n";

void lcs_page_add_element(lcs_text *page, const char *tag, const char *text) {
    lcs_text_printf(page, "<%s>", tag);
    lcs_text_add_html(page, text);
    lcs_text_printf(page, "</%s>\n", tag);
}

/* Only a warning may stand in the way of the findings. */
static void add_about_data(const lcs_query *query, lcs_text *page) {
    lcs_text about = {0};
    size_t warnings = lcs_about_data_write(query, LCS_HTML, &about);
    if (about.length > 0)
        lcs_text_printf(page, "<details%s%s><summary>About the data%s</summary>\n%s</details>\n",
                        warnings ? " class=\"note\"" : "",
                        warnings && query->picked.sources.count <= LCS_FEW_SOURCES ? " open" : "",
                        warnings ? ", with warnings" : "", about.data);
    page->failed |= about.failed;
    lcs_text_free(&about);
}

void lcs_page_write(lcs_query *query, const char *title, const char *links, const char *body,
                    lcs_text *page) {
    const lcs_selection *picked = &query->picked;
    size_t cells = lcs_query_pairs(query) * lcs_query_pair_cells(query);
    lcs_text_add(page, head);
    lcs_page_add_element(page, "title", title);
    lcs_text_add(page, "</head>\n<body>\n");
    lcs_page_add_element(page, "h1", title);
    add_about_data(query, page);
    lcs_caption(LCS_HTML, page,
                "Sources: %zu. Learners: %zu. Seeds: %zu. Shuffles: %zu. Sizes: %zu. Cells: %zu of "
                "the file's %zu.",
                picked->sources.count, picked->learners.count, picked->seeds.count,
                picked->shuffles.count, picked->sizes.count, cells,
                lcs_catalog_cells(query->catalog));
    lcs_query_note_tally(query);
    lcs_query_write_notes(query, LCS_HTML, "", page);
    lcs_text_printf(page, "<nav>%s</nav>\n%s</body>\n</html>\n", links, body);
}
