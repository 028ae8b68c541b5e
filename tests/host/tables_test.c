/**
 * @file
 * From recorded results to the tables in the pages, and to a reader's comparison.
 */
#include "crosscheck/record.h"
#include "host/isolate.h"
#include "host/memory.h"
#include "pages/pages.h"
#include "support/files.h"
#include "toolchain/build.h"

#include <sys/stat.h>

TestSuite(tables, .init = enter_scratch_folder, .fini = remove_scratch_folder);

Test(tables, every_page_of_the_course_is_as_recorded)
{
    cr_assert_str_empty(pages_refresh(course_root(), false), "run './course tables'");
}

Test(tables, a_page_that_drifts_is_found_and_mended)
{
    cr_assert(mkdir("docs", 0777) == 0 && mkdir("docs/results", 0777) == 0);
    write_text("docs/results/a.csv",
               "step,title,size,status,ratio\nd/t/01,One,3,pass,12.34\nd/t/01,One,4,pass,1.005\n"
               "d/t/02,Two,4,pass,2\nd/t/02,Two,5,skip,\ne/t/01,Other,4,pass,9\n");
    write_text("docs/results/b.csv", "size,step,title,barriers\r\n4,d/t/02,Two,7\r\n");
    write_text(
        "README.md",
        "Before\n<!-- table from=a step=d rows=number across=n show=copies -->\n\n| old "
        "|\n\nBetween\n"
        "<!-- table from=a,b step=d/t/02 across=n show=copies,barriers -->\nAfter\n\n| typed |\n");

    cr_assert_str_eq(pages_refresh(".", false), " README.md");
    assert_contains(read_text("README.md"), "| old |");
    pages_refresh(".", true);
    cr_assert_str_eq(
        read_text("README.md"),
        "Before\n<!-- table from=a step=d rows=number across=n show=copies -->\n\n"
        "| Copies | N = 3 | 4 |\n|---|---|---|\n| 01 One | 12.3 | 1.00 |\n| 02 Two |  | 2.00 "
        "|\n\nBetween\n"
        "<!-- table from=a,b step=d/t/02 across=n show=copies,barriers -->\n\n"
        "| N | 4 |\n|---|---|\n| Copies | 2.00 |\n| Barriers | 7 |\n\nAfter\n\n| typed |\n");
    cr_assert_str_empty(pages_refresh(".", false));
}

static void write_page_with(const char *listing)
{
    write_text("a.cu", "/**\n * @file\n */\nint x;\n\n/** Twice. */\nint f(int a)\n{\n"
                       "    //> A mark.\n#pragma unroll\n    if (a) {\n        a++;\n    }\n"
                       "    return 2 * a;\n}\n");
    write_text("README.md",
               format("<!-- listing %s -->\n\n```cuda\nold\n\n| code |\n```\n\nAfter\n", listing));
}

Test(tables, a_listing_follows_its_source)
{
    static const char *const cases[][2] = {
        {"a.cu | int f(", "/** Twice. */\nint f(int a)\n{\n#pragma unroll\n    if (a) {\n        "
                          "a++;\n    }\n    return 2 * a;\n}\n"},
        {"a.cu | if (a) | }", "if (a) {\n    a++;\n}\n"},
        {"a.cu | #pragma | a++", "#pragma unroll\nif (a) {\n    a++;\n"},
        {"a.cu | return | return", "return 2 * a;\n"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_page_with(cases[i][0]);
        cr_assert_str_eq(pages_refresh(".", true), " README.md");
        cr_assert_str_eq(
            read_text("README.md"),
            format("<!-- listing %s -->\n\n```cuda\n%s```\n\nAfter\n", cases[i][0], cases[i][1]));
        cr_assert_str_empty(pages_refresh(".", false));
    }
}

static void refresh_here(void *nothing)
{
    (void)nothing;
    pages_refresh(".", true);
}

Test(tables, a_listing_that_has_lost_its_place_is_refused)
{
    static const char *const cases[][2] = {{"a.cu | int g(", "exactly one line"},
                                           {"a.cu | int", "exactly one line"},
                                           {"a.cu | return | if", "no end"},
                                           {"b.cu", "cannot read"}};
    const char *why;
    char nothing;

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_page_with(cases[i][0]);
        cr_assert_neq(isolate(refresh_here, &nothing, sizeof nothing, &why), WORK_HAS_RETURNED);
        assert_contains(why, cases[i][1]);
        assert_contains(read_text("README.md"), "old");
    }
}

Test(tables, a_sheet_keeps_quoted_text_and_line_ends_inside_it)
{
    csv_table s = {0};

    write_text("in.csv",
               "==PROF== Connected\nstep,note,count\na,\"one,\ntwo \"\"2\"\"\",\"1,024\"\n\nb");
    cr_assert(csv_table_read(&s, "in.csv") && s.count == 2);
    cr_assert_eq(csv_table_number(&s, 0, "count"), 1024);
    csv_table_set(&s, 1, "new", "=x");
    csv_table_write(&s, "out.csv");
    cr_assert_str_eq(read_text("out.csv"),
                     "step,note,count,new\na,\"one, two \"\"2\"\"\",\"1,024\",\nb,,,'=x\n");
    csv_table_free(&s);
}

Test(tables, a_readers_results_are_held_against_the_record)
{
#define HEADER "step,size,batch,ratio,spread,lane_slots\n"
    csv_table measured = {0}, recorded = {0};
    comparison sum = {0};
    FILE *report = fopen("report", "w");

    write_text("recorded.csv",
               HEADER "a,1,8,1.00,0,\nb,1,8,1.00,0,\nc,1,8,1.00,0.1,\nd,1,8,,,32\ngone,1,8,1,0,\n");
    write_text("measured.csv",
               HEADER "a,1,4,1.04,0,\nb,1,8,1.06,0,\nc,1,8,1.09,0,\nd,1,8,,,64\nnew,1,8,1,0,\n");
    csv_table_read(&recorded, "recorded.csv");
    csv_table_read(&measured, "measured.csv");
    record_compare(report, &measured, &recorded, &sum);
    fclose(report);
    cr_assert(sum.ratios == 3 && sum.close_ratios == 2 && sum.equal_counts + 1 == sum.counts);
    assert_contains(read_text("report"), "1.06, recorded     1.00  differs");
    cr_assert_eq(sum.missing, 1);
    assert_contains(read_text("report"), "gone");
    csv_table_free(&measured);
    csv_table_free(&recorded);
}
