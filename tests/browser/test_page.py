"""The page of --html, as Chromium shows it."""

import subprocess
from pathlib import Path

import pytest

COURSE = Path(__file__).parents[2] / "course"

HOSTILE = '// </code></details><script>document.title = "ran"</script> <img src=x> &lt; é'
PROGRAM = f"""{HOSTILE}
#include <stdlib.h>
__global__ void column(float *x, int count, bool waits)
{{
    __shared__ float tile[64][8];
    tile[threadIdx.x][0] = threadIdx.x;
    if (waits)
        __syncthreads();
    if (threadIdx.x < count)
        x[8 * threadIdx.x] = tile[63 - threadIdx.x][0];
}}
int main(int, char **argv)
{{
    float *x;
    cudaMalloc(&x, 8 * 63 * sizeof *x);
    column<<<1, 64>>>(x, atoi(argv[1]), atoi(argv[2]));
    cudaFree(x);
}}
"""


@pytest.fixture
def show(browser, tmp_path):
    def show(*arguments, status=0):
        source = tmp_path / "a <b>&'.cu"
        source.write_bytes(b"\xef\xbb\xbf" + PROGRAM.replace("\n", "\r\n").encode())
        file = tmp_path / "page.html"
        words = [source if word == "FILE" else word for word in arguments]
        ran = subprocess.run([COURSE, words[0], "--html", file, *words[1:]], check=False)
        assert ran.returncode == status
        page = browser.new_page()
        fetched = []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(file.as_uri())
        assert fetched == [file.as_uri()]
        return page

    return show


def line(page, number):
    return page.locator(f".line[id$='-{number}']").first


def report_after(page, number):
    """The text of what follows a line and its drawings."""
    return line(page, number).evaluate(
        "line => (line.closest('details') ?? line).nextElementSibling.textContent"
    )


def test_source_stays_text(show):
    page = show("sim", "FILE", "--", "63", "1")
    shown = page.locator(".line code").all_text_contents()
    assert [text.lstrip("\ufeff") for text in shown] == PROGRAM.splitlines()
    assert page.locator("h3").text_content().endswith("a <b>&'.cu")
    assert page.locator("script, img, b").count() == 0


def test_a_chosen_line_shows_its_banks(show):
    page = show("sim", "FILE", "--", "63", "1")
    drawing = line(page, 6).locator("..").locator("figure")
    assert not drawing.is_visible()
    line(page, 6).click()
    assert "in 8 wavefronts where 1 would do" in drawing.inner_text()
    # Rows of 8 words put the 32 lanes into 4 banks, 8 to each.
    cells = [cell.bounding_box() for cell in drawing.locator("rect.wasted").all()]
    assert len({cell["x"] for cell in cells}) == 4
    assert len({cell["y"] for cell in cells}) == 8
    assert line(page, 6).locator("span[title*=conflicts]").text_content() == "14"


def test_a_race_stands_at_both_of_its_lines(show):
    page = show("sim", "FILE", "--", "63", "0", status=1)
    texts = report_after(page, 6) + report_after(page, 10)
    assert "race:" in texts
    assert "See the error at" in texts


def test_a_fault_has_a_page_too(show):
    page = show("sim", "FILE", "--", "64", "1", status=1)
    assert "out of bounds" in report_after(page, 10)


def test_the_bars_lead_to_their_lines(show):
    page = show("run", "day17/transpose/02")
    assert "an estimated" in page.locator(".verdict").text_content()
    widths = [bar.bounding_box()["width"] for bar in page.locator(".bar").all()]
    assert len(widths) > 3
    assert widths == sorted(widths, reverse=True)
    assert widths[0] > 2 * widths[-1]
    page.locator("tr", has_text="L1 and shared memory").locator("a").click()
    assert "tile[x][y]" in page.locator(":target").text_content()
